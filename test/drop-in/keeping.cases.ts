import { describe, expect, it } from 'vitest';
import { UPDATE_LIMITS } from '#contracts';
import { countOf, eraseTenant, eraseUser, exported } from '../support/privacy.js';
import { until } from '../support/until.js';
import { OldWebhook } from './old-webhook.js';
import { context } from './shared.js';
import { dropIn, textsOf } from './updates.js';

const TWO_COUNTS = { timeout: 15_000 };

describe.concurrent('an update log', () => {
  it('makes a dead letter of what is too old, which a retry brings back', async () => {
    const { relevo } = context;
    const { bot, poll, pending, say } = await dropIn();
    await say('old', 'new');
    await pending(2);
    await relevo.sql(
      `UPDATE outbound_sender.updates SET written_at = now() - interval '8 days' WHERE tenant_id = $1 AND position = 1`,
      [bot.name],
    );
    const [letter] = await relevo.deadLetters(bot);
    expect(letter).toMatchObject({ reason: 'update_expired', payload: { text: 'old' } });
    await relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`);
    await pending(2);
    expect(textsOf(await poll())).toEqual(['new', 'old']);
  });

  it('makes a dead letter of the oldest when it is full, unless the bot has been handed it', async () => {
    const { relevo } = context;
    const { bot, call, poll, pending, say } = await dropIn();
    await say('in hand');
    await pending(1);
    await poll();
    await say('oldest');
    await pending(2);
    await relevo.sql(
      `WITH log AS (UPDATE outbound_sender.update_logs SET last_position = 2 + $2::int WHERE tenant_id = $1 RETURNING key)
       INSERT INTO outbound_sender.updates (log, position, lane, tenant_id, kind, retry, parcel)
       SELECT key, 2 + n, key, $1, 'message', '', '' FROM log, generate_series(1, $2::int) n`,
      [bot.name, UPDATE_LIMITS.pendingPerBot],
    );
    expect(await relevo.deadLetters(bot)).toMatchObject([
      { reason: 'update_log_full', payload: { text: 'oldest' } },
    ]);
    await pending(UPDATE_LIMITS.pendingPerBot + 1);
    await call('deleteWebhook', { drop_pending_updates: true });
    await pending(0);
  });

  it.for(['polling', 'webhook'])(
    'is a problem while its bot takes nothing: %s',
    async (reason, { expect }) => {
      const { relevo } = context;
      const { bot, call, info, pending, say } = await dropIn();
      const problems = async () =>
        (await relevo.api('GET', `/v1/status?tenant_id=${bot.name}`)).body.problems;
      await say('one', 'two');
      await pending(2);
      if (reason === 'webhook') {
        const hook = await OldWebhook.start();
        await hook.stop();
        await call('setWebhook', { url: hook.url });
        await until('it has failed', async () => (await info()).last_error_message);
        await until('the breaker is counted', () =>
          relevo.metric('relevo_breaker_open', `tenant_id="${bot.name}"`),
        );
      }
      await relevo.sql(
        `UPDATE outbound_sender.updates SET written_at = now() - interval '3 minutes' WHERE tenant_id = $1`,
        [bot.name],
      );
      await expect.poll(problems, TWO_COUNTS).toMatchObject([
        {
          kind: 'updates_waiting',
          bot_id: bot.name,
          reason,
          count: 2,
          detail: expect.stringContaining('3 min'),
        },
      ]);
      await call('deleteWebhook', { drop_pending_updates: true });
      await expect.poll(problems, TWO_COUNTS).toEqual([]);
    },
  );

  it('is exported and erased with its user and its tenant', async () => {
    const { relevo } = context;
    const { bot, poll, pending } = await dropIn();
    const id = bot.name;
    await bot.say({ user: 4400071, text: 'forget me' }).accepted;
    await bot.say({ user: 4400072, text: 'keep me' }).accepted;
    await pending(2);
    const { lines } = await exported(relevo, '--tenant', id, '--bot', id, '--user', '4400071');
    const theirs = JSON.stringify(lines.filter(({ table }) => table === 'updates'));
    expect([theirs.includes('forget me'), theirs.includes('keep me')]).toEqual([true, false]);

    await eraseUser(relevo, { id }, bot, '4400071');
    expect(textsOf(await poll())).toEqual(['keep me']);

    await relevo.api('DELETE', `/v1/bots/${id}`);
    await relevo.api('DELETE', `/v1/tenants/${id}`);
    await eraseTenant(relevo, id);
    for (const table of ['updates', 'update_logs', 'update_receipts'])
      expect(await countOf(relevo, `outbound_sender.${table}`, id)).toBe(0);
  });
});
