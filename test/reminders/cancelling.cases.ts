import { expect, it } from 'vitest';
import { range, textsTo } from '../support/bots.js';
import { eventsAt, receivedBy } from '../support/exchanges.js';
import { handledBot } from '../support/handled-bot.js';
import { countOf } from '../support/privacy.js';
import { until } from '../support/until.js';
import { chat_id, type Context, HOUR_MS, inMs, SLOW_RETRY, STATUSES, verbsOf } from './shared.js';

export function cancelling(context: Context) {
  const { send, show, becomes, cancel } = verbsOf(context);
  const waitsFor = (id: string, what: string) =>
    until(`${id} waits for ${what}`, async () => (await show(id)).waiting?.for === what);
  const timersOf = ({ name }) => countOf(context.relevo, 'outbound_sender.schedule', name);

  it('cancels a scheduled message for its own tenant only, and reports that with its metadata', async () => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', () => ({}), { route: STATUSES });
    const stranger = await relevo.keyFor((await relevo.addBot('telegram')).name);
    const metadata = { visit: 'a\u0000b' };
    const id = await send(bot, { send_at: inMs(HOUR_MS), metadata });
    for (const method of ['GET', 'DELETE'])
      expect(await stranger.api(method, `/v1/messages/${id}`)).toMatchObject({ status: 404 });

    const owner = await relevo.keyFor(bot.name);
    const answers = await Promise.all(range(3).map(() => owner.api('DELETE', `/v1/messages/${id}`)));
    expect(answers).toMatchObject(range(3).map(() => ({ status: 200, body: { id, status: 'cancelled' } })));
    expect(await eventsAt(handler)).toMatchObject([{ delivery: { id, status: 'cancelled', metadata } }]);
    expect(await timersOf(bot)).toBe(0);
  });

  it('holds when the message has left the schedule and is not yet in its lane', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    const id = await send(bot, { text: 'cancelled', send_at: inMs(HOUR_MS) });
    const [timer] = await relevo.sql(
      'DELETE FROM outbound_sender.schedule WHERE key = $1 RETURNING to_json(schedule) AS row',
      [id],
    );
    expect(await show(id)).toMatchObject({ status: 'scheduled' });
    expect(await cancel(id)).toMatchObject({ status: 200 });
    await relevo.sql(
      'INSERT INTO outbound_sender.schedule SELECT * FROM json_populate_record(NULL::outbound_sender.schedule, $1)',
      [{ ...timer.row, due_at: inMs(0) }],
    );
    await send(bot, { text: 'after', send_at: inMs(200) });
    expect(await receivedBy(bot, chat_id)).toEqual(['after']);
  });

  it('tells the truth to cancels that race with the send', async () => {
    const bot = await context.relevo.addBot('telegram');
    const send_at = inMs(2000);
    const ids = await Promise.all(range(20).map((index) => send(bot, { text: `${index}`, send_at })));
    await receivedBy(bot, chat_id);
    const statuses = (await Promise.all(ids.map(cancel))).map(({ status }) => status);
    await Promise.all(ids.map((id, index) => becomes(id, statuses[index] === 200 ? 'cancelled' : 'sent')));
    const tooLate = statuses.flatMap((status, index) => (status === 409 ? `${index}` : []));
    expect(textsTo(bot, chat_id).sort()).toEqual(tooLate.sort());
  });

  it('cancels one that is queued and one that waits for a retry, and the chat goes on', async () => {
    const bot = await context.relevo.addBot('telegram', { bot: SLOW_RETRY });
    bot.inject({ fault: { kind: 'answer_lost' } });
    const [first, second, third] = [
      await send(bot, { text: '1' }),
      await send(bot, { text: '2' }),
      await send(bot, { text: '3' }),
    ];
    await waitsFor(first, 'retry');
    expect((await cancel(second)).body).not.toHaveProperty('maybe_sent');
    expect((await cancel(first)).body).toMatchObject({ status: 'cancelled', maybe_sent: true });
    await becomes(third, 'sent');
    expect(textsTo(bot, chat_id)).toEqual(['1', '3']);
    expect(await cancel(third)).toMatchObject({
      status: 409,
      body: { detail: expect.stringContaining('status is sent') },
    });
  });

  it('says that the user may have one on Discord too, where a resend would not have shown twice', async () => {
    const bot = await context.relevo.addBot('discord', { bot: SLOW_RETRY });
    bot.inject({ fault: { kind: 'answer_lost' } });
    const id = await send(bot, { chat_id: '1300000000000000001' });
    await waitsFor(id, 'retry');
    expect((await cancel(id)).body).toMatchObject({ maybe_sent: true, maybe_duplicated: false });
  });

  it('is too late for one that is being sent, or partly sent', async () => {
    const bot = await context.relevo.addBot('telegram', { bot: SLOW_RETRY });
    bot.inject({ fault: { kind: 'hang', recorded: true }, chat: 7 });
    bot.inject({ fault: { kind: 'server_error' }, when: (text) => text.includes('end') });
    const [hanging, split] = [
      await send(bot, { chat_id: '7' }),
      await send(bot, { text: `${'a '.repeat(2500)}end` }),
    ];
    await Promise.all([receivedBy(bot, 7), waitsFor(split, 'retry')]);
    const details = (await Promise.all([hanging, split].map(cancel))).map(({ body }) => body.detail);
    expect(details).toEqual([expect.stringContaining('being sent'), expect.stringContaining('partly sent')]);
  });

  it.each([
    ['a retry', { bot: SLOW_RETRY }, (bot) => bot.inject({ fault: { kind: 'server_error' } })],
    ['a rate limit', {}, (bot) => bot.inject({ fault: { kind: 'throttle', retryAfterSeconds: 600 } })],
    ['a refused token', {}, (bot) => bot.revokeToken()],
    ["its tenant's suspension", { tenant: { suspended: true } }, () => {}],
  ])('expires on time while it waits for %s', async (_wait, options, obstruct) => {
    const bot = await context.relevo.addBot('telegram', options);
    obstruct(bot);
    const [send_at, expires_at] = [inMs(500), inMs(2000)];
    const ids = [await send(bot, { expires_at }), await send(bot, { expires_at, send_at })];
    for (const id of ids) expect(await becomes(id, 'expired')).toMatchObject({ expires_at });
    expect(bot.sent).toEqual([]);
  });

  it('sends one that has not expired, and keeps no timer for it', async () => {
    const bot = await context.relevo.addBot('telegram');
    await becomes(await send(bot, { send_at: inMs(200), expires_at: inMs(HOUR_MS) }), 'sent');
    await becomes(await send(bot, { expires_at: inMs(HOUR_MS) }), 'sent');
    expect(await timersOf(bot)).toBe(0);
  });
}
