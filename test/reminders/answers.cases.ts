import { expect, it } from 'vitest';
import type { DiscordBot } from '../../apps/simulator/src/index.js';
import { ask, receivedBy } from '../support/exchanges.js';
import { handledBot } from '../support/handled-bot.js';
import { until } from '../support/until.js';
import { chat_id, type Context, HOUR_MS, inMs, SLOW_RETRY, verbsOf } from './shared.js';

export function answering(context: Context) {
  const { send, show, becomes, list } = verbsOf(context);

  it('schedules, replaces and cancels by key, in the order of the answers', async () => {
    const { bot } = await handledBot(context.relevo, 'telegram', ({ text }) =>
      text === 'paid'
        ? { cancel: ['cart'], replies: [{ text: 'thanks' }] }
        : {
            cancel: ['cart'],
            replies: [{ text, key: 'cart', send_at: inMs(text === 'last' ? 500 : HOUR_MS) }],
          },
    );
    for (const text of ['one', 'two', 'paid', 'last']) bot.say({ user: chat_id, text });
    expect(await receivedBy(bot, chat_id, 2)).toEqual(['thanks', 'last']);
    const cancelled = (await list(bot)).data.filter(({ status }) => status === 'cancelled');
    expect(cancelled.reverse()).toMatchObject([
      { key: 'cart', reason: 'replaced' },
      { key: 'cart', reason: 'cancelled' },
    ]);
  });

  it("cancels by id or key what the API scheduled, but nothing of another tenant's", async () => {
    const { relevo } = context;
    const { bot } = await handledBot(relevo, 'telegram', ({ text = '' }) => ({ cancel: text.split(' ') }));
    const other = await relevo.addBot('telegram');
    const send_at = inMs(HOUR_MS);
    const foreign = await send(other, { send_at, key: 'visit' });
    const own = [await send(bot, { send_at, key: 'visit', chat_id: '9' }), await send(bot, { send_at })];
    bot.say({ user: chat_id, text: `${foreign} visit ${own[1]}` });
    for (const id of own) await becomes(id, 'cancelled');
    expect((await list(other)).data).toMatchObject([{ id: foreign, status: 'scheduled' }]);
  });

  it.each([
    ['cancelled', { cancel: ['visit'] }, [], {}],
    ['cancelled', { cancel: ['visit'] }, [], { typing: true }],
    ['replaced', {}, [{ text: 'later', key: 'visit', send_at: inMs(HOUR_MS) }], {}],
  ])(
    'does not try again a reminder that was %s while a worker held it (%#)',
    async (reason, cancels, replies, gesture) => {
      const { relevo } = context;
      const answer = { ...cancels, replies: [...replies, { text: 'done' }] };
      const { bot } = await handledBot(relevo, 'telegram', () => answer, { bot: SLOW_RETRY });
      const setLane = (fields: string) =>
        relevo.sql(`UPDATE outbound_sender.lanes SET ${fields} WHERE id = $1`, [id]);
      bot.inject({ fault: { kind: 'server_error' }, chat: 9 });
      const id = await send(bot, { chat_id: '9', key: 'visit', send_at: inMs(0), ...gesture });
      await until('it waits for a retry', async () => (await show(id)).waiting?.for === 'retry');

      await setLane('fence = -1');
      await ask(bot, { user: chat_id, text: 'cancel' });
      expect((await show(id)).status).toBe('queued');
      await setLane('fence = NULL, due_at = now()');
      expect(await becomes(id, 'cancelled')).toMatchObject({ reason });
      expect(bot.sentTo(9)).toEqual([]);
    },
  );

  it('replaces by its key a reminder that failed and is being retried', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram', { bot: SLOW_RETRY });
    const body = { ok: false, error_code: 400, description: 'Bad Request: no' };
    bot.inject({ fault: { kind: 'refusal', status: 400, body }, times: 1 });
    const id = await send(bot, { key: 'visit', send_at: inMs(0) });
    const [letter] = await relevo.deadLetters(bot);
    bot.inject({ fault: { kind: 'server_error' } });
    await relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`);
    await until('it waits for a retry', async () => (await show(id)).waiting?.for === 'retry');

    await send(bot, { key: 'visit', send_at: inMs(HOUR_MS) });
    expect(await becomes(id, 'cancelled')).toMatchObject({ reason: 'replaced' });
  });

  it('schedules, replaces and cancels from routes alone, in each conversation by itself', async ({
    expect,
  }) => {
    const remind = (in_seconds: number) => ({
      text: 'Time for {{command.args}}',
      name: 'chore',
      in_seconds,
      max_late_seconds: 60,
    });
    const bot = await context.relevo.addBot('telegram', {
      routes: [
        { when: { command: 'later' }, remind: remind(3600) },
        { when: { command: 'soon' }, remind: remind(2), reply: { text: 'I will' } },
        { when: { command: 'done' }, cancel_reminder: 'chore' },
      ],
    });
    for (const text of ['/later tea', '/soon lunch']) bot.say({ user: 7, text });
    for (const text of ['/later tea', '/done']) bot.say({ user: chat_id, text });
    expect(await receivedBy(bot, 7, 2)).toEqual(['I will', 'Time for lunch']);
    const recordsOf = async (chat) =>
      (await context.relevo.api('GET', `/v1/messages?chat_id=${chat}&bot_id=${bot.name}`)).body.data;
    await expect.poll(() => recordsOf(chat_id)).toMatchObject([{ status: 'cancelled', reason: 'cancelled' }]);
    const { send_at, expires_at } = (await recordsOf(7)).find(({ reason }) => reason === 'replaced');
    expect((Date.parse(expires_at) - Date.parse(send_at)) / 1000).toBeCloseTo(60, 0);
  });

  it('drops a reply that has expired, and sends the next', async () => {
    const replies = [{ text: 'stale', expires_at: inMs(-1) }, { text: 'fresh' }];
    const { bot } = await handledBot(context.relevo, 'telegram', () => ({ replies }));
    expect(await ask(bot, { user: chat_id, text: 'hi' })).toBe('fresh');
  });

  it("sends to a Discord channel rather than by the interaction's token, and never in place of a private reply", async () => {
    const { bot } = await handledBot(context.relevo, 'discord', () => ({
      replies: [
        { text: 'secret', ephemeral: true, send_at: inMs(HOUR_MS) },
        { text: 'later', send_at: inMs(1000), key: 'soon' },
      ],
    }));
    const command = bot.say({ user: chat_id, text: '/remind' });
    await until('the reminder is sent', () => bot.sent.length > 0 && !bot.isThinking(command));
    expect(bot.sent).toMatchObject([{ text: 'later', via: 'message' }]);
    expect(await context.relevo.deadLetters(bot)).toMatchObject([{ reason: 'cannot_be_private' }]);
  });

  it("sends a private command's reminder to the channel if its rule allows that", async () => {
    const bot = await context.relevo.addBot<DiscordBot>('discord', {
      routes: [{ reply: { text: 'noted' }, remind: { text: 'now', in_seconds: 1, ephemeral: false } }],
      bot: { commands: [{ name: 'remind', description: 'Later', ephemeral: true }] },
    });
    bot.say({ user: chat_id, text: '/remind' });
    expect(await receivedBy(bot, chat_id, 2)).toEqual(['noted', 'now']);
  });
}
