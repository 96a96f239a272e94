import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import type { TelegramBot } from '../apps/simulator/src/index.js';
import { credentialsOf } from './support/bots.js';
import { ask, eventsAt, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { replying } from './support/handled-bot.js';
import { telegramMessage } from './support/payloads.js';
import { until } from './support/until.js';

const context = useInstallation([['all']]);

const user = 15550001;

const says = (text: string, when?: object) => ({ when, reply: { text } });

describe.concurrent('conditions', () => {
  it('takes the first route whose every condition holds', async () => {
    const routes = [
      says('urgent order', { command: 'order', text: 'now$' }),
      says('command {{command.name}}: {{command.args}}', { command: ['/Order', 'buy'] }),
      says('greeting', { text: '(?i)^hello\\b' }),
      says('anything'),
    ];
    const bot = await context.relevo.addBot('telegram', { routes });
    for (const [text, reply] of [
      ['/order tea now', 'urgent order'],
      [`/ORDER@Simulated_${bot.token.split(':')[0]}_bot green tea`, 'command order: green tea'],
      ['/order@other_bot green tea', 'anything'],
      ['/buy milk', 'command buy: milk'],
      ['/orders', 'anything'],
      ['please /order now', 'anything'],
      ['HELLO there', 'greeting'],
      ['Othello', 'anything'],
    ]) {
      expect(await ask(bot, { user, text }), `the reply to ${text}`).toBe(reply);
    }
  });

  it('matches a button by its value or by a prefix', async () => {
    const routes = [says('exact', { button: 'tea' }), says('prefix', { button: 'tea:*' }), says('other')];
    const bot = await context.relevo.addBot('telegram', { routes });
    for (const value of ['tea', 'tea:green', 'teapot']) await bot.press({ user, value }).accepted;
    await bot.say({ user, text: 'tea' }).accepted;
    expect(await receivedBy(bot, user, 4)).toEqual(['exact', 'prefix', 'other', 'other']);
  });

  it("matches Relevo's type or the platform's, and passes over what no route wants", async () => {
    const routes = [
      says('edit', { type: 'edit' }),
      says('reaction', { platform_type: 'message_reaction' }),
      says('end', { command: 'end' }),
    ];
    const bot = await context.relevo.addBot<TelegramBot>('telegram', { routes });
    const { message } = telegramMessage(bot, user, { text: '/end' });
    await bot.post({ update_id: bot.nextUpdateId(), edited_message: message }).accepted;
    await bot.post({ update_id: bot.nextUpdateId(), message_reaction: message }, { once: true }).accepted;
    await bot.say({ user, text: 'unrouted' }).accepted;
    await bot.say({ user, text: '/end' }).accepted;
    expect(await receivedBy(bot, user, 3)).toEqual(['edit', 'reaction', 'end']);
  });

  it("tells a tenant's bots apart by id and by channel", async () => {
    const { relevo } = context;
    const bots = (['telegram', 'telegram', 'discord', 'whatsapp'] as const).map((channel) =>
      relevo.simulate(channel),
    );
    const routes = [
      says('by id', { bot: bots[1].name }),
      says('by channel', { channel: ['Telegram', 'WhatsApp'] }),
      says('neither'),
    ];
    await relevo.apply({
      tenants: [{ id: 'many-bots', routes }],
      bots: bots.map((bot) => ({ ...credentialsOf(bot), tenant: 'many-bots' })),
    });
    expect(await Promise.all(bots.map((bot) => ask(bot, { user, text: 'hi' })))).toEqual([
      'by channel',
      'by id',
      'neither',
      'by channel',
    ]);
  });

  it('is not stalled by a pattern that would backtrack for ever', async () => {
    const routes = [says('matched', { text: '^(a+)+$' }), says('did not match')];
    const bot = await context.relevo.addBot('telegram', { routes });
    expect(await ask(bot, { user, text: `${'a'.repeat(4000)}!` })).toBe('did not match');
  });

  it('takes the right route, in order, for a tenant whose slow patterns make it rest', async () => {
    const routes = [says('a postcode', { text: '\\b\\w+.{0,400}\\d{5}\\b' }), says('no postcode')];
    const bot = await context.relevo.addBot('telegram', { routes });
    // Words of no regular length, which the matcher cannot learn.
    const prose = (seed: string) =>
      createHash('shake256', { outputLength: 2000 }).update(seed).digest('hex').replaceAll(/\d/g, ' ');
    for (const text of [prose('a'), `${prose('b')} 28001`, prose('c')]) bot.say({ user, text });
    expect(await receivedBy(bot, user, 3)).toEqual(['no postcode', 'a postcode', 'no postcode']);
  });

  it('refuses a short pattern that would expand into a slow one', async () => {
    const routes = [says('slow', { text: '(?:.?){1000}'.repeat(40) })];
    const { status, body } = await context.relevo.api('POST', '/v1/tenants', { id: 'slow', routes });
    expect([status, body.detail]).toEqual([400, expect.stringContaining('over 1000 steps')]);
  });

  it('answers a Discord interaction although its id says that it expired long ago', async () => {
    const bot = await context.relevo.addBot('discord');
    const { payload } = bot.say({ user, text: '/first' });
    await receivedBy(bot, user);
    await bot.post({ ...payload, id: '1300000000000000001', token: 'another-token' }).accepted;
    expect(await receivedBy(bot, user, 2)).toHaveLength(2);
  });

  it('keeps delivery statuses from a route with no condition', async () => {
    const handler = await context.relevo.handler(() => replying('reply'));
    const bot = await context.relevo.addBot('whatsapp', { routes: [{ http: handler.action }] });
    await ask(bot, { user, text: 'hi' });
    const messages = `/v1/messages?chat_id=${user}&bot_id=${bot.name}`;
    await until(
      'its statuses are in',
      async () => (await context.relevo.api('GET', messages)).body.data[0].status === 'delivered',
    );
    await ask(bot, { user, text: 'again' });
    expect(handler.calls.map(({ event }) => event.text)).toEqual(['hi', 'again']);
  });

  it('never answers a delivery status, but hands it to a route that asks for it', async () => {
    const { relevo } = context;
    const handler = await relevo.handler(() => undefined);
    const routes = [
      says('loop', { type: 'status', platform_type: 'sent' }),
      { when: { type: 'status' }, http: handler.action },
      says('reply'),
    ];
    const bot = await relevo.addBot('whatsapp', { routes });
    await ask(bot, { user, text: 'hi' });
    const [status] = await eventsAt(handler);
    expect(status).toMatchObject({
      type: 'status',
      platform_type: 'delivered',
      message_id: bot.sent[0].messageId,
    });

    await until('both statuses are in', () => bot.pendingCount === 0);
    await ask(bot, { user, text: 'again' });
    expect(await receivedBy(bot, user)).toEqual(['reply', 'reply']);
  });
});

describe.concurrent('the reply action', () => {
  it("speaks the user's language, the nearest one, or the tenant's first", async () => {
    const tenant = {
      languages: ['en', 'es', 'pt-BR', 'fr'],
      messages: {
        en: { hi: 'Hello {{user.name}}' },
        es: { hi: 'Hola {{user.name}}' },
        'pt-BR': { hi: 'Oi {{user.name}}' },
        fr: {},
      },
    };
    const bot = await context.relevo.addBot('telegram', { tenant, routes: [{ reply: { message: 'hi' } }] });
    const languages = ['es', 'es-MX', 'pt-br', 'pt', 'fr', 'de', 'constructor', undefined];
    const replies = await Promise.all(
      languages.map((language, index) => ask(bot, { user: 1 + index, name: 'Ana', language, text: 'hi' })),
    );
    expect(replies.map((reply) => reply.replace(' Ana', ''))).toEqual([
      'Hola',
      'Hola',
      'Oi',
      'Oi',
      'Hello',
      'Hello',
      'Hello',
      'Hello',
    ]);
  });

  it.each([
    ['telegram', 'parse_mode', undefined],
    ['discord', 'allowed_mentions', { parse: [] }],
    ['whatsapp', 'type', 'text'],
  ] as const)("keeps a user's text as text on %s", async (channel, key, plain) => {
    const routes = [says('{{user.name}} said {{command.args}}')];
    const bot = await context.relevo.addBot(channel, { routes });
    const typed = '{{secret}} {{tenant_id}} {{#raw}} <b>&amp;</b> @everyone ${HOME} $& \\n "x" \'y\'';
    expect(await ask(bot, { user, name: '{{bot_id}}', text: `/say ${typed}` })).toBe(
      `{{bot_id}} said ${typed}`,
    );
    expect(bot.sent[0].body[key]).toEqual(plain);
  });

  it('fills a template from the state that a handler stored', async () => {
    const { relevo } = context;
    const handler = await relevo.handler(() => ({ state: { cart: { items: 0 } } }));
    const routes = [{ when: { command: 'empty' }, http: handler.action }, says('{{state.cart.items}} items')];
    const bot = await relevo.addBot('telegram', { routes });
    await bot.say({ user, text: '/empty' }).accepted;
    expect(await ask(bot, { user, text: 'cart?' })).toBe('0 items');
  });
});
