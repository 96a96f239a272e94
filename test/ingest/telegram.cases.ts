import { describe, expect, it } from 'vitest';
import type { TelegramBot } from '../../apps/simulator/src/index.js';
import { range } from '../support/bots.js';
import { ask, eventsAt, receivedBy } from '../support/exchanges.js';
import { nested, telegramMessage } from '../support/payloads.js';
import { context, observedBot, user } from './shared.js';

describe.concurrent('Telegram', () => {
  it('handles updates whose ids start again lower', async () => {
    const { bot } = await observedBot<TelegramBot>('telegram');
    for (const update_id of [900_000, 7])
      await bot.post({ ...telegramMessage(bot, user, { text: `${update_id}` }), update_id }).accepted;
    expect(await receivedBy(bot, user, 2)).toEqual(['900000', '7']);
  });

  it('does not take the same update_id on two bots for a repeat', async () => {
    const bots = await Promise.all(range(2).map(() => context.relevo.addBot<TelegramBot>('telegram')));
    const update = telegramMessage(bots[0], user, { text: 'same' });
    for (const bot of bots) await bot.post(update, { once: true }).accepted;
    expect(await Promise.all(bots.map((bot) => receivedBy(bot, user)))).toEqual([
      ['echo same'],
      ['echo same'],
    ]);
  });

  it('answers once when copies of an update arrive together', async () => {
    const bot = await context.relevo.addBot<TelegramBot>('telegram');
    const update = telegramMessage(bot, user, { text: 'copy' });
    await Promise.all(range(20).map(() => bot.post(update, { once: true }).accepted));
    bot.say({ user, text: 'last' });
    expect(await receivedBy(bot, user, 2)).toEqual(['echo copy', 'echo last']);
  });

  it('hands on unknown kinds and updates with missing or mistyped fields, whole', async () => {
    const { bot, handler } = await observedBot<TelegramBot>('telegram');
    const updates = [
      { update_id: 1, invented_next_year: { id: 1 } },
      { update_id: 2 },
      { update_id: 3, message: null },
      { update_id: 4, message: { chat: 'none', from: [], text: 7 } },
      { update_id: 5, callback_query: {} },
      { message: { chat: { id: 'a\0' } } },
      telegramMessage(bot, user, { deep: nested(62) }),
      [],
      null,
    ];
    for (const update of updates)
      expect(await bot.post(JSON.stringify(update)).accepted).toMatchObject({ status: 200 });

    const events = await eventsAt(handler, updates.length);
    expect(events.map(({ raw }) => raw)).toEqual(expect.arrayContaining(updates));
    expect(events).toContainEqual(
      expect.objectContaining({ type: 'other', platform_type: 'invented_next_year' }),
    );
    expect(await ask(bot, { user, text: 'still here' })).toBe('still here');
  });
});
