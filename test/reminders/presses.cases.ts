import { expect, it } from 'vitest';
import type { WhatsAppApp } from '../../apps/simulator/src/index.js';
import { eventsAt, receivedBy } from '../support/exchanges.js';
import { handledBot } from '../support/handled-bot.js';
import { countOf } from '../support/privacy.js';
import { chat_id, type Context, inMs, verbsOf } from './shared.js';

const CHANNELS = ['telegram', 'discord', 'whatsapp'] as const;
const offering = (value: string) => ({ text: 'Coming?', buttons: [[{ label: 'Yes', value }]] });

export function pressing(context: Context) {
  const { send, becomes } = verbsOf(context);
  const listeningBot = <C extends (typeof CHANNELS)[number]>(channel: C, logic = (_event): object => ({})) =>
    handledBot(context.relevo, channel, logic, {
      bot: channel === 'whatsapp' ? { window: 'ignore' } : {},
      simulator: { statuses: false },
    });

  it.each(CHANNELS)('comes back on %s, each for its own message', async (channel) => {
    const { bot, handler } = await listeningBot(channel);
    const ids = [];
    for (const [value, metadata] of Object.entries({ a: { visit: 1 }, b: undefined, c: { visit: 3 } }))
      ids.push(await send(bot, { ...offering(value), metadata, send_at: inMs(100) }));
    for (const id of ids) await becomes(id, 'sent');
    for (const value of ['a', 'b', 'c']) await bot.press({ user: chat_id, value }).accepted;
    expect((await eventsAt(handler, 3)).map(({ delivery }) => delivery)).toEqual([
      { id: ids[0], status: 'sent', metadata: { visit: 1 } },
      undefined,
      { id: ids[2], status: 'sent', metadata: { visit: 3 } },
    ]);
  });

  it.each(CHANNELS)(
    "comes back on %s from a handler's reply that is pressed the instant that it shows",
    async (channel) => {
      const { bot, handler } = await listeningBot(channel, ({ type }) =>
        type === 'message' ? { replies: [{ ...offering('yes'), metadata: { order: 7 } }] } : {},
      );
      bot.onSent(() => queueMicrotask(() => bot.press({ user: chat_id, value: 'yes' })));
      bot.say({ user: chat_id, text: '/order' });
      const [asked, pressed] = await eventsAt(handler, 2);
      expect(pressed.delivery).toMatchObject({ event_id: asked.id, metadata: { order: 7 } });
    },
  );

  it('is expected from a fallback template, though the message itself had no buttons', async () => {
    const { relevo } = context;
    const bot = relevo.simulate<WhatsAppApp>('whatsapp', { limits: false, statuses: false });
    bot.templates.add({ name: 'news', body: 'News: {{1}} Reply to hear more.' });
    const fallback_template = { name: 'news', language: 'en_US', parameters: ['{{text}}'] };
    await relevo.register(bot, { tenant: { fallback_template } });
    await becomes(await send(bot, { metadata: { visit: 1 } }), 'sent');
    expect(await countOf(relevo, 'router.metadata_users', bot.name)).toBe(1);
  });

  it.each(['telegram', 'discord'] as const)('is replaced by an edit on %s', async (channel) => {
    const { bot, handler } = await listeningBot(channel);
    const sent = await becomes(await send(bot, { ...offering('a'), metadata: { step: 1 } }), 'sent');
    const [edit] = sent.platform_message_ids;
    await becomes(await send(bot, { ...offering('b'), edit, metadata: { step: 2 } }), 'sent');
    bot.press({ user: chat_id, value: 'b' });
    expect(await eventsAt(handler)).toMatchObject([{ delivery: { metadata: { step: 2 } } }]);
  });

  it('comes back from a call that sent buttons', async () => {
    const { bot, handler } = await listeningBot('telegram');
    const reply_markup = { inline_keyboard: [[{ text: 'Yes', callback_data: 'yes' }]] };
    const { body } = await context.relevo.api('POST', '/v1/calls', {
      tenant_id: bot.name,
      bot_id: bot.name,
      method: 'sendMessage',
      params: { chat_id, text: 'Coming?', reply_markup },
      metadata: { visit: 1 },
    });
    await becomes(body.id, 'sent');
    bot.press({ user: chat_id, value: 'yes' });
    expect(await eventsAt(handler)).toMatchObject([{ delivery: { id: body.id, metadata: { visit: 1 } } }]);
  });

  it("comes back from a WhatsApp template's quick reply", async () => {
    const { bot, handler } = await listeningBot('whatsapp');
    const components = [
      { type: 'BODY', text: 'Coming?' },
      { type: 'BUTTONS', buttons: [{ type: 'QUICK_REPLY', text: 'Yes' }] },
    ];
    bot.templates.add({ name: 'visit', components });
    const template = { name: 'visit', language: 'en_US' };
    await becomes(await send(bot, { template, metadata: { visit: 1 } }), 'sent');
    const [{ phoneNumberId: phone_number_id, businessAccountId: id }] = bot.numbers;
    const press = {
      id: 'wamid.press',
      from: chat_id,
      timestamp: '1',
      type: 'button',
      button: { text: 'Yes', payload: 'Yes' },
      context: { id: bot.sent[0].messageId },
    };
    const value = { metadata: { phone_number_id }, messages: [press] };
    bot.post({
      object: 'whatsapp_business_account',
      entry: [{ id, changes: [{ field: 'messages', value }] }],
    });
    expect(await eventsAt(handler)).toMatchObject([{ type: 'button', delivery: { metadata: { visit: 1 } } }]);
  });
}

/** By itself, because the delay holds for every bot. */
export function pressingEarly(context: Context) {
  it("waits for the platform's answer to the send, and nothing overtakes it", async ({ onTestFinished }) => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', () => ({}));
    relevo.simulator.latencyMs = 700;
    onTestFinished(() => void (relevo.simulator.latencyMs = 0));
    await verbsOf(context).send(bot, { ...offering('yes'), metadata: { order: 7 } });
    await receivedBy(bot, chat_id);
    await bot.press({ user: chat_id, value: 'yes' }).accepted;
    bot.say({ user: chat_id, text: 'and then' });
    expect(await eventsAt(handler, 2)).toMatchObject([
      { delivery: { metadata: { order: 7 } } },
      { text: 'and then' },
    ]);
  });
}
