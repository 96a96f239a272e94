import { describe, it } from 'vitest';
import { range, textsTo } from '../support/bots.js';
import { latch } from '../support/latch.js';
import { countOf } from '../support/privacy.js';
import { context } from './shared.js';
import { dropIn, QUICKLY, textsOf } from './updates.js';

describe.concurrent('a drop_in route', () => {
  it('takes what rules and tickets leave, from other bots too', async ({ expect }) => {
    const { bot, poll, pending, say } = await dropIn({
      routes: [
        { when: { command: 'help' }, reply: { text: 'from Relevo' }, during_ticket: true },
        { when: { command: 'agent' }, handover: {} },
        { drop_in: {} },
      ],
    });
    const fromBot = bot.draft({ user: 8, text: 'from a bot' });
    Object.assign(Reflect.get(fromBot, 'message').from, { is_bot: true });
    await bot.post(fromBot).accepted;
    await pending(1);
    await say('/help', 'mine', '/agent', 'for the agent', '/help');
    await expect.poll(() => textsTo(bot, 7), QUICKLY).toEqual(['from Relevo', 'from Relevo']);
    expect(textsOf(await poll())).toEqual(['from a bot', 'mine']);
  });

  it("keeps a group's order across its members and topics, though one member's lane is held up", async ({
    expect,
  }) => {
    const held = latch();
    const slow = await context.relevo.handler(() => held.opened);
    const { bot, poll, pending, say } = await dropIn({
      routes: [{ when: { command: 'slow' }, http: slow.action }, { drop_in: {} }],
    });
    const group = -1001234567890;
    const texts = range(40).map(String);
    await bot.say({ user: 1, group, text: '/slow' }).accepted;
    for (const [n, text] of texts.entries())
      await bot.say({ user: 1 + (n % 13), group, thread: n % 5 === 4 ? 9 : undefined, text }).accepted;
    await say('elsewhere');
    await pending(1);

    held.open();

    await pending(41);
    expect(textsOf(await poll())).toEqual(['elsewhere', ...texts]);
  });

  it('leaves presses, checkouts and opt-outs for the bot to answer', async ({ expect }) => {
    const { bot, poll, pending, say } = await dropIn({
      tenant: { messages: { en: { opted_out: 'Goodbye' } } },
    });
    await bot.press({ user: 7, value: 'buy', messageId: 1 }).accepted;
    await bot.checkout({ user: 7, payload: 'order', amount: 100 }).accepted;
    await say('STOP');
    await pending(3);
    expect((await poll()).map((update) => Object.keys(update)[1]).sort()).toEqual([
      'callback_query',
      'message',
      'pre_checkout_query',
    ]);
    await expect.poll(() => countOf(context.relevo, 'router.outbox', bot.name), QUICKLY).toBe(0);
    expect(await countOf(context.relevo, 'outbound_sender.inbox', bot.name)).toBe(0);
  });

  it.for([
    ['discord', {}, 'Gateway'],
    ['whatsapp', {}, 'needs a "url"'],
    ['telegram', { url: 'http://127.0.0.1:9/' }, 'setWebhook'],
  ] as const)(
    'makes a dead letter where it cannot apply: %s',
    async ([channel, drop_in, words], { expect }) => {
      const bot = await context.relevo.addBot(channel, { routes: [{ drop_in }] });
      bot.say({ user: 15550007, text: '/hello' });
      expect(await context.relevo.deadLetters(bot)).toMatchObject([
        { reason: 'drop_in_unsupported', detail: expect.stringContaining(words) },
      ]);
    },
  );
});
