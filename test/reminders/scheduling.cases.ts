import { expect, it } from 'vitest';
import { REMINDER_LIMITS } from '#contracts';
import { range, textsTo } from '../support/bots.js';
import { ask, receivedBy } from '../support/exchanges.js';
import { handledBot } from '../support/handled-bot.js';
import { until } from '../support/until.js';
import { chat_id, type Context, HOUR_MS, inMs, verbsOf } from './shared.js';

export function scheduling(context: Context) {
  const { send, show, becomes, list } = verbsOf(context);

  it('sends when due and in order, holds up nothing before, and is never out of sight', async () => {
    const bot = await context.relevo.addBot('telegram');
    const send_at = inMs(5000);
    const sentAtMs: number[] = [];
    bot.onSent(({ text }) => text !== 'past' && sentAtMs.push(Date.now()));
    const id = await send(bot, { text: 'first', send_at });
    await send(bot, { text: 'second', send_at });
    await send(bot, { text: 'past', send_at: '2020-01-01T00:00:00+02:00' });

    const seen = new Set<string>();
    const look = async () => {
      const [one, all] = await Promise.all([show(id), list(bot)]);
      expect(all.data).toHaveLength(3);
      return seen.add(one.status).has('sent');
    };
    await until('it is sent', look);
    expect([...seen].filter((status) => status !== 'queued')).toEqual(['scheduled', 'sent']);
    expect(await receivedBy(bot, chat_id, 3)).toEqual(['past', 'first', 'second']);
    expect(Math.min(...sentAtMs)).toBeGreaterThanOrEqual(Date.parse(send_at));
    expect(await show(id)).toMatchObject({ send_at });
  });

  it('shows its time in UTC, and pages through scheduled and sent messages together', async () => {
    const bot = await context.relevo.addBot('telegram');
    const day = inMs(48 * HOUR_MS).slice(0, 10);
    const ids = [];
    for (const index of range(5))
      ids.unshift(
        await send(bot, index % 2 ? {} : { send_at: `${day}T09:00:00-03:00`, metadata: { index } }),
      );
    expect(await show(ids[0])).toMatchObject({
      status: 'scheduled',
      send_at: `${day}T12:00:00.000Z`,
      metadata: { index: 4 },
    });

    const first = await list(bot, '&limit=3');
    const second = await list(bot, `&limit=3&cursor=${first.next_cursor}`);
    expect([...first.data, ...second.data].map(({ id }) => id)).toEqual(ids);
    expect(second.next_cursor).toBeNull();
  });

  it('refuses times that it cannot keep, and says why', async () => {
    const bot = await context.relevo.addBot('telegram');
    const cases = [
      [{ expires_at: '2030-01-01 09:00' }, /expires_at.*with an offset/],
      [{ send_at: inMs(401 * 24 * HOUR_MS) }, /send_at.*400 days/],
      [{ send_at: inMs(2 * HOUR_MS), expires_at: inMs(HOUR_MS) }, /expires_at.*later than "send_at"/],
      [{ key: 'a' }, /key.*needs "send_at"/],
    ] as const;
    for (const [terms, detail] of cases) {
      const { status, body } = await context.relevo.send(bot, { chat_id, text: 'hi', ...terms });
      expect([status, body.detail]).toEqual([400, expect.stringMatching(detail)]);
    }
  });

  it('holds an Idempotency-Key before, after and across a cancel', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    const post = (key: string, terms: object) =>
      relevo.send(bot, { chat_id, text: key, ...terms }, { 'idempotency-key': key });
    const [soon, far] = [{ send_at: inMs(1500) }, { send_at: inMs(300 * 24 * HOUR_MS) }];
    const answers = await Promise.all(range(5).map(() => post('soon', soon)));
    const { id } = answers[0].body;
    await becomes(id, 'sent');
    answers.push(await post('soon', soon));
    expect(answers).toMatchObject(range(6).map(() => ({ status: 202, body: { id } })));

    const farId = (await post('far', far)).body.id;
    expect([await post('far', {}), await post('far', soon), await post('soon', far)]).toMatchObject(
      range(3).map(() => ({ status: 409 })),
    );
    await relevo.api('DELETE', `/v1/messages/${farId}`);
    // As retention does, long before the message would have been due.
    await relevo.sql('DELETE FROM outbound_sender.inbox WHERE id = $1', [farId]);
    expect(await post('far', far)).toMatchObject({ status: 202, body: { id: farId } });
    expect(await show(farId)).toMatchObject({ status: 'cancelled' });
    expect(textsTo(bot, chat_id)).toEqual(['soon']);
  });

  it('takes its quota when it is due', async () => {
    const bot = await context.relevo.addBot('telegram', { tenant: { limits: { outbound: { per_day: 1 } } } });
    await send(bot, { send_at: inMs(HOUR_MS) });
    await becomes(await send(bot, {}), 'sent');
    expect(await becomes(await send(bot, { send_at: inMs(500), key: 'soon' }), 'failed')).toMatchObject({
      reason: expect.stringContaining('quota'),
    });
  });

  it("judges WhatsApp's window when it is due", async () => {
    const bot = await context.relevo.addBot('whatsapp', { simulator: { statuses: false } });
    const send_at = inMs(5000);
    const [heard, silent] = await Promise.all([
      send(bot, { send_at }),
      send(bot, { send_at, chat_id: '15550002' }),
    ]);
    await ask(bot, { user: chat_id, text: 'hello' });
    await becomes(heard, 'sent');
    expect(await becomes(silent, 'failed')).toMatchObject({ reason: 'window_closed' });
  });

  it("does not try a handler's reminder on a user who has blocked the bot since", async () => {
    const { relevo } = context;
    const { bot } = await handledBot(relevo, 'telegram', ({ type }) =>
      type === 'message' ? { replies: [{ text: 'later', send_at: inMs(5000) }] } : {},
    );
    await bot.say({ user: chat_id, text: 'remind me' }).accepted;
    bot.block(chat_id);
    await relevo.deadLetters(bot);
    expect((await list(bot)).data).toMatchObject([{ detail: expect.stringContaining('it was not tried') }]);
  });

  it('refuses a tenant that has too many, unless the message replaces one', async () => {
    const { relevo } = context;
    const { bot } = await handledBot(relevo, 'telegram', () => ({
      replies: [{ text: 'no room', send_at: inMs(1000), key: 'soon' }],
    }));
    await relevo.sql(
      `INSERT INTO outbound_sender.reminders (id, lane, send_at, needed_until, tenant_id, bot_id)
       SELECT id, id, now() + interval '1 day', now() + interval '1 day', $1, $1 FROM (SELECT lpad(n::text, 32, '0')::uuid AS id FROM generate_series(2, $2::int) n) ids`,
      [bot.name, REMINDER_LIMITS.perTenant],
    );
    const send_at = inMs(HOUR_MS);
    await send(bot, { send_at, key: 'last' });
    expect(await relevo.send(bot, { chat_id, text: 'hi', send_at })).toMatchObject({
      status: 429,
      body: { detail: expect.stringContaining('100000 messages scheduled') },
    });
    await send(bot, { send_at, key: 'last' });
    bot.say({ user: chat_id, text: 'remind me' });
    const [letter] = await relevo.deadLetters(bot);
    expect(letter).toMatchObject({ reason: 'too_many_scheduled' });

    await relevo.sql('DELETE FROM outbound_sender.reminders WHERE tenant_id = $1', [bot.name]);
    await until(
      'there is room',
      async () => (await relevo.send(bot, { chat_id, text: 'hi', send_at })).status === 202,
    );
    const body = { ok: false, error_code: 400, description: 'Bad Request: no' };
    bot.inject({ fault: { kind: 'refusal', status: 400, body }, times: 1 });
    await relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`);
    const [second] = await relevo.deadLetters(bot);
    const retry = (edit?: object) => relevo.api('POST', `/v1/dead-letters/${second.id}/retry`, edit);
    expect((await retry({ payload: { ...second.payload, send_at } })).body.detail).toContain(
      'cannot be added',
    );
    await retry();
    expect(await receivedBy(bot, chat_id)).toEqual(['no room']);
  });
}
