import { describe, expect, it } from 'vitest';
import type { TelegramBot, WhatsAppApp } from '../../apps/simulator/src/index.js';
import { range } from '../support/bots.js';
import { eventsAt, receivedBy } from '../support/exchanges.js';
import { telegramMessage } from '../support/payloads.js';
import { context, MIB, observedBot, user } from './shared.js';

describe('large bodies', () => {
  it('takes a 3 MB WhatsApp batch', async () => {
    const routes = [{ reply: { text: '{{command.name}}' } }];
    const app = await context.relevo.addBot<WhatsAppApp>('whatsapp', {
      routes,
      simulator: { statuses: false },
    });
    const batch = app.sayAll(
      range(800).map((index) => ({ user: user + (index % 100), text: `/n${index} ${'x'.repeat(3900)}` })),
    );
    expect(JSON.stringify(batch.payload).length).toBeGreaterThan(3 * MIB);
    expect(await batch.accepted).toMatchObject({ status: 200 });

    for (const chat of range(100))
      expect(await receivedBy(app, user + chat, 8)).toEqual(
        range(8).map((round) => `n${round * 100 + chat}`),
      );
  });

  it('takes one update of exactly 4 MiB', async () => {
    const { bot, handler } = await observedBot<TelegramBot>('telegram');
    const update = telegramMessage(bot, user, { text: '/big ' });
    const padding = 'x'.repeat(4 * MIB - JSON.stringify(update).length);
    expect(await bot.post(JSON.stringify(update).replace('/big ', `/big ${padding}`)).accepted).toMatchObject(
      { status: 200 },
    );
    expect((await eventsAt(handler))[0].command?.args.length).toBe(padding.length);
  });
});
