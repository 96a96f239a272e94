import { describe, it } from 'vitest';
import { credentialsOf, textsTo } from '../support/bots.js';
import { broadcast, chatIds, chatsOf } from '../support/broadcasts.js';
import { ask } from '../support/exchanges.js';
import { countOf } from '../support/privacy.js';
import { until } from '../support/until.js';
import { context, lettersOf, pacedBot } from './shared.js';

const lanesOf = ({ name }) => countOf(context.relevo, 'outbound_sender.lanes', name);

describe.concurrent("a broadcast's flow", () => {
  it('keeps only a few seconds in the lanes, and lets replies pass them', async ({ expect }) => {
    const bot = await pacedBot(10);
    const chats = chatIds(1000);
    const sending = await broadcast(context.relevo, bot, { chat_ids: chats });
    await until('it has begun', () => bot.sentCount > 0);
    expect(await lanesOf(bot)).toBeLessThanOrEqual(30);

    // Held still, so that the order does not depend on how long the replies take to be queued.
    bot.revokeToken();
    await until('the bot is refused', () => bot.refusedCount > 0);
    await until('the window is full', async () => (await lanesOf(bot)) === 30);
    const last = (await sending.recipients('status=queued')).at(-1).chat_id;
    for (const user of ['1', last]) await bot.say({ user, text: 'hi' }).accepted;
    await until(
      'both replies wait',
      async () => (await countOf(context.relevo, 'outbound_sender.lanes', bot.name, 'NOT bulk')) === 2,
    );
    const before = bot.sentCount;
    await context.relevo.restoreToken(bot);

    await until('both have their reply', () => chatsOf(bot, 'echo hi').length === 2);
    expect(textsTo(bot, last)).toEqual(['news', 'echo hi']);
    expect(bot.sent.findLastIndex(({ text }) => text === 'echo hi') - before).toBeLessThan(15);
    expect(await ask(bot, { user: 2, text: 'too' })).toBe('echo too');

    const { progress } = await sending.when('has a rate', (shown) => shown.progress.per_second > 0);
    expect(Date.parse(progress.estimated_finish_at)).toBeGreaterThan(Date.now() + 30_000);
    await sending.steer('cancel');
  });

  it('pauses and resumes without a loss, a repeat or a second charge', async ({ expect }) => {
    const bot = await pacedBot(20);
    const chats = chatIds(100);
    const sending = await broadcast(context.relevo, bot, { chat_ids: chats });
    await until('it has begun', () => bot.sentCount > 0);
    expect((await sending.steer('pause')).body).toMatchObject({ status: 'paused' });
    await sending.still();
    const { progress } = await sending.show();
    expect([await lanesOf(bot), progress.sent, progress.estimated_finish_at]).toEqual([
      0,
      bot.sentCount,
      null,
    ]);
    // Its window was taken back, rather than sent.
    expect((await sending.recipients('status=pending'))[0].message_id).not.toBeNull();

    await sending.steer('resume');
    expect((await sending.finished()).progress).toMatchObject({ sent: 100, skipped: 0 });
    expect(chatsOf(bot).sort()).toEqual(chats);
    const usage = 'SELECT sum(admitted)::int FROM outbound_sender.usage WHERE tenant_id = $1';
    expect(await context.relevo.sql(usage, [bot.name])).toEqual([{ sum: 100 }]);
    expect((await sending.steer('cancel')).status).toBe(409);
  });

  it('says of a message that it takes back whether it may have arrived', async ({ expect }) => {
    const { relevo } = context;
    const retry = { initial_delay_ms: 60_000, max_delay_ms: 60_000 };
    const bot = await relevo.addBot('telegram', { bot: { retry } });
    bot.inject({ fault: { kind: 'server_error' } });
    const sending = await broadcast(relevo, bot, { chat_ids: ['1'] });
    const record = async () =>
      (await relevo.api('GET', `/v1/messages?chat_id=1&bot_id=${bot.name}`)).body.data[0];
    await until('it waits for a retry', async () => (await record())?.waiting?.for === 'retry');
    await sending.steer('cancel');
    await expect.poll(record).toMatchObject({ status: 'cancelled', maybe_sent: true });
  });

  it('is cancelled while its bot is down, and sends nothing once the bot is back', async ({ expect }) => {
    const bot = await pacedBot(10);
    bot.revokeToken();
    const sending = await broadcast(context.relevo, bot, { chat_ids: chatIds(100) });
    await until('the bot is refused', () => bot.refusedCount > 0);
    await sending.steer('cancel');
    expect(await sending.finished()).toMatchObject({
      status: 'cancelled',
      progress: { skipped: 100, remaining: 0 },
    });
    expect(await sending.recipients('status=skipped')).toHaveLength(100);
    expect([(await sending.steer('cancel')).status, (await sending.steer('resume')).status]).toEqual([
      200, 409,
    ]);

    await context.relevo.restoreToken(bot);
    await ask(bot, { user: 1001, text: 'hi' });
    await until('the reply has left its lane', async () => (await lanesOf(bot)) === 0);
    expect(chatsOf(bot)).toEqual([]);
  });

  it("passes by a user who opted out during the tenant's suspension", async ({ expect }) => {
    const { relevo } = context;
    const bot = await pacedBot(10);
    bot.revokeToken();
    const sending = await broadcast(relevo, bot, { chat_ids: ['1', '2'] });
    await until('the bot is refused', () => bot.refusedCount > 0);
    await relevo.api('POST', `/v1/tenants/${bot.name}/suspend`);
    await expect.poll(() => sending.recipients('status=pending')).toHaveLength(2);
    bot.say({ user: 2, text: 'STOP' });
    await until('they are muted', () => countOf(relevo, 'router.mutes', bot.name));

    await relevo.restoreToken(bot);
    await relevo.api('POST', `/v1/tenants/${bot.name}/resume`);
    expect((await sending.finished()).progress).toMatchObject({ sent: 1, skipped: 1 });
  });

  it('passes by a subscriber who left during a pause', async ({ expect }) => {
    const bot = await pacedBot(2);
    const owner = { tenant_id: bot.name, bot_id: bot.name };
    const subscriptions = chatIds(8).map((user_id) => ({ topic: 'news', user_id }));
    await context.relevo.api('POST', '/v1/subscriptions/batch', { ...owner, subscriptions });
    const sending = await broadcast(context.relevo, bot, { topic: 'news' });
    await until('it has begun', () => bot.sentCount > 0);
    await sending.steer('pause');
    await sending.still();
    const { chat_id: user_id } = (await sending.recipients('status=pending'))[0];
    await context.relevo.api(
      'DELETE',
      `/v1/subscriptions?${new URLSearchParams({ ...owner, topic: 'news', user_id })}`,
    );
    await sending.steer('resume');
    await sending.finished();
    expect(await sending.recipients('status=skipped')).toMatchObject([
      { chat_id: user_id, reason: 'unsubscribed' },
    ]);
    expect(chatsOf(bot)).toHaveLength(7);
  });

  it('waits for its time', async ({ expect }) => {
    const bot = await pacedBot(10);
    const send_at = new Date(Date.now() + 3000).toISOString();
    let arrivedAtMs = 0;
    bot.onSent(() => (arrivedAtMs = Date.now()));
    const sending = await broadcast(context.relevo, bot, { chat_ids: ['1'], send_at });
    await sending.steer('pause');
    expect((await sending.steer('resume')).body).toMatchObject({ status: 'scheduled', send_at });
    await sending.finished();
    expect(arrivedAtMs).toBeGreaterThanOrEqual(Date.parse(send_at));
  });

  it('shares its bot with another, rather than finishing first', async ({ expect }) => {
    const bot = await pacedBot(20);
    const long = await broadcast(context.relevo, bot, { chat_ids: chatIds(1000) });
    await until('it has begun', () => bot.sentCount > 0);
    await (
      await broadcast(context.relevo, bot, { chat_ids: chatIds(10, 1), message: { text: 'short' } })
    ).finished();
    expect((await long.steer('cancel')).body.progress.sent).toBeLessThan(300);
    expect(chatsOf(bot, 'short')).toHaveLength(10);
  });

  it('pauses itself short of the quota, which leaves room for replies, and goes on from there', async ({
    expect,
  }) => {
    const limits = (per_month: number) => ({ tenant: { limits: { outbound: { per_month } } } });
    const bot = await context.relevo.addBot('telegram', limits(20));
    const sending = await broadcast(context.relevo, bot, { chat_ids: chatIds(40) });
    expect(await sending.when('is paused', ({ status }) => status === 'paused')).toMatchObject({
      reason: 'quota_exceeded',
    });
    await sending.still();
    expect((await sending.show()).progress).toMatchObject({ sent: 18, failed: 0, remaining: 22 });
    expect(await ask(bot, { user: 1, text: 'hi' })).toBe('echo hi');

    await context.relevo.register(bot, limits(50));
    await sending.steer('resume');
    await sending.finished();
    expect([chatsOf(bot).sort(), await lettersOf(bot)]).toEqual([chatIds(40), []]);
  });

  it('goes on past more blocks in a row than it would bear failures', async ({ expect }) => {
    const bot = await pacedBot(100);
    for (const chat of chatIds(60)) bot.block(chat, { announce: false });
    const sending = await broadcast(context.relevo, bot, { chat_ids: chatIds(62) });
    expect((await sending.finished()).progress).toMatchObject({ sent: 2, skipped: 60, failed: 0 });
  });

  it('pauses itself when its bot has gone to another tenant', async ({ expect }) => {
    const { relevo } = context;
    const bot = await pacedBot(10);
    const send_at = new Date(Date.now() + 3_600_000).toISOString();
    const sending = await broadcast(relevo, bot, { chat_ids: ['1'], send_at });
    const heir = `${bot.name}-heir`;
    await relevo.apply({ tenants: [{ id: heir }], bots: [{ ...credentialsOf(bot), tenant: heir }] });
    await relevo.sql('UPDATE router.broadcasts SET send_at = now(), due_at = now() WHERE id = $1', [
      sending.id,
    ]);
    expect(await sending.when('is paused', ({ status }) => status === 'paused')).toMatchObject({
      reason: 'unknown_bot',
      progress: { sent: 0, remaining: 1 },
    });
  });

  it('does not pause for invalid rows that lie among valid ones', async ({ expect }) => {
    const bot = await context.relevo.addBot('telegram');
    const rows = chatIds(120).map((id, index) => `${id},${index % 2 ? 'news' : ''}`);
    const sending = await broadcast(context.relevo, bot, {
      csv: ['id,note', ...rows].join('\n'),
      message: { text: '{{note}}' },
    });
    expect(await sending.when('has stopped', ({ status }) => status !== 'running')).toMatchObject({
      progress: { sent: 60, failed: 60, remaining: 0 },
    });
  });

  it("mutes no channel by its username, which the bot's return would not lift", async ({ expect }) => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    const body = {
      ok: false,
      error_code: 403,
      description: 'Forbidden: bot is not a member of the channel chat',
    };
    bot.inject({ fault: { kind: 'refusal', status: 403, body }, times: 2 });
    await (await broadcast(relevo, bot, { chat_ids: ['@news', '-1007'] })).finished();
    expect(await relevo.sql('SELECT chat_id FROM router.mutes WHERE tenant_id = $1', [bot.name])).toEqual([
      { chat_id: '-1007' },
    ]);
  });

  it('pauses itself when every message is refused', async ({ expect }) => {
    const bot = await pacedBot(40);
    const body = { ok: false, error_code: 400, description: 'Bad Request: wrong file identifier' };
    bot.inject({ fault: { kind: 'refusal', status: 400, body }, times: 1000 });
    const sending = await broadcast(context.relevo, bot, { chat_ids: chatIds(1000) });
    expect(await sending.when('is paused', ({ status }) => status === 'paused')).toMatchObject({
      reason: 'too_many_failures',
      detail: expect.stringContaining('invalid_attachment'),
    });
    await sending.still();
    const { failed } = (await sending.show()).progress;
    expect(failed).toBeLessThan(50 + 120);
    await expect.poll(() => lettersOf(bot)).toHaveLength(failed);
  });
});
