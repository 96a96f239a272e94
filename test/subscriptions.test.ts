import { describe, it } from 'vitest';
import type { DiscordBot, TelegramBot } from '../apps/simulator/src/index.js';
import { credentialsOf, NO_LIMITS, range, textsTo } from './support/bots.js';
import { ask } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { handledBot, replying } from './support/handled-bot.js';
import { Respond } from './support/handler-server.js';
import { ONE_PROCESS } from './support/installation.js';
import { latch } from './support/latch.js';
import { answerLate, handed } from './support/late-answers.js';
import { telegramMessage } from './support/payloads.js';
import { countOf } from './support/privacy.js';
import { newsAt, subscriptionsOf } from './support/subscriptions.js';
import { until } from './support/until.js';

const context = useInstallation(ONE_PROCESS);

const HOUR = 3600;
const GATED = [
  { when: { command: 'vip', subscribed: 'vip' }, reply: { text: 'in' } },
  { when: { command: 'vip', not_subscribed: 'vip' }, reply: { text: 'out' } },
];

/** Its handler answers a message with the JSON that the message holds. */
function obeying(onNews = (_event): unknown => undefined, routes: object[] = GATED) {
  const logic = (event) => (event.subscription ? onNews(event) : JSON.parse(event.text));
  return handledBot(context.relevo, 'telegram', logic, { routes });
}

const order = (bot, answer: object, place = {}) =>
  ask(bot, { user: 1, ...place, text: JSON.stringify({ ...answer, ...replying('done') }) });

const secondsOf = ({ started_at, expires_at }) =>
  Math.round((Date.parse(expires_at) - Date.parse(started_at)) / 1000);

describe.concurrent('subscribing by rule', () => {
  const among = ['news', 'deals'];
  const buttons = [[{ label: 'Deals', value: 'join:deals' }], [{ label: 'VIP', value: 'join:vip' }]];
  const routes = [
    { when: { command: 'join' }, subscribe: { among }, reply: { text: 'joined' } },
    { when: { button: 'join:*' }, subscribe: { among }, reply: { text: 'pressed' } },
    { when: { command: 'leave' }, unsubscribe: among, reply: { text: 'left' } },
    {
      when: { command: 'trial' },
      subscribe: { topic: 'vip', expires_in_seconds: HOUR },
      reply: { text: 'ok' },
    },
    ...GATED,
    { reply: { text: 'choose', buttons } },
  ];

  it('takes the topic from a command or a button, but only one that is offered', async ({ expect }) => {
    const bot = await context.relevo.addBot('telegram', { routes });
    const api = subscriptionsOf(context.relevo, bot);
    expect(await ask(bot, { user: 1, text: '/join NEWS', name: 'Ana' })).toBe('joined');
    expect(await ask(bot, { user: 1, text: '/join vip' })).toBe('choose');
    for (const value of ['join:vip', 'join:deals']) await bot.press({ user: 1, value }).accepted;
    await expect.poll(() => textsTo(bot, 1)).toEqual(['joined', 'choose', 'choose', 'pressed']);
    expect(await api.list()).toMatchObject([
      { topic: 'deals' },
      { topic: 'news', chat_id: '1', user: { id: '1', name: 'Ana' }, expires_at: null, muted: [] },
    ]);
    await ask(bot, { user: 1, text: '/leave' });
    expect(await api.list()).toEqual([]);
  });

  it('reaches a group once, keeps what expires out of it, and follows it to a new id', async ({ expect }) => {
    const bot = await context.relevo.addBot<TelegramBot>('telegram', { routes });
    const api = subscriptionsOf(context.relevo, bot);
    for (const user of [1, 2]) await ask(bot, { user, group: '-50', text: '/join news' });
    await ask(bot, { user: 1, group: '-50', text: '/trial' });
    expect(await ask(bot, { user: 1, text: '/vip' })).toBe('in');
    expect(await ask(bot, { user: 2, group: '-50', text: '/vip' })).toBe('out');
    expect(await api.list({ topic: 'vip' })).toMatchObject([{ chat_id: '1' }]);

    bot.migrate('-50', '-10050', { announce: false });
    await context.relevo.send(bot, { chat_id: '-50', text: 'hello' });
    const moved = { chat_id: '-10050' };
    await expect.poll(() => api.list({ topic: 'news' })).toMatchObject([moved, moved]);
    await ask(bot, { user: 3, group: '-10050', text: '/join news' });
    expect(await api.topics()).toMatchObject([{ topic: 'news', subscribers: 3, reachable: 1 }, {}]);
  });

  it('reaches the user, and not their group, in answer to news of what they bought there', async ({
    expect,
  }) => {
    const { bot } = await obeying(({ subscription }) =>
      subscription.topic === 'vip' ? { subscribe: [{ topic: 'signals' }] } : {},
    );
    await order(bot, { subscribe: [{ topic: 'vip', expires_in_seconds: HOUR }] }, { group: '-60' });
    await expect
      .poll(() => subscriptionsOf(context.relevo, bot).list({ topic: 'signals' }))
      .toMatchObject([{ chat_id: '1' }]);
  });

  it.for([
    [{ routes: [{ subscribe: { among: ['a'] } }] }, 'needs "command" or "button"'],
    [{ routes: [{ subscribe: {} }] }, 'needs either "topic" or "among"'],
    [{ routes: [{ subscribe: 'two words' }] }, 'must be a topic'],
    [{ routes: [{ subscribe: { topic: 'a', extend: true } }] }, 'needs "expires_in_seconds"'],
    [{ opt_out: { stop: ['Start'] } }, 'cannot both stop and start'],
  ] as const)('refuses %j', async ([tenant, problem], { expect }) => {
    await expect(context.relevo.apply({ tenants: [{ id: 'wrong', ...tenant }] })).rejects.toThrow(problem);
  });
});

describe.concurrent('an expiry', () => {
  it('closes the route at once, even while its event is held up, and is announced once', async ({
    expect,
  }) => {
    const { bot, handler } = await obeying(({ subscription }) => replying(subscription.change));
    const api = subscriptionsOf(context.relevo, bot);
    await api.add({ topic: 'vip', user_id: '1', expires_in_seconds: HOUR });
    await expect.poll(() => textsTo(bot, 1)).toEqual(['started']);
    expect(await ask(bot, { user: 1, text: '/vip' })).toBe('in');
    await expect.poll(() => countOf(context.relevo, 'router.schedule', bot.name)).toBe(1);

    // Its timer stays an hour away.
    await context.relevo.sql('UPDATE router.subscriptions SET expires_at = now() WHERE tenant_id = $1', [
      bot.name,
    ]);
    expect(await ask(bot, { user: 1, text: '/vip' })).toBe('out');
    expect(await api.topics()).toEqual([]);

    await api.add({ topic: 'vip', user_id: '1', expires_in_seconds: 1, extend: true });
    const [started, ended] = ['started vip', 'ended vip expired'];
    await expect.poll(() => newsAt(handler)).toEqual([started, ended, started, ended]);
    await expect.poll(() => countOf(context.relevo, 'router.schedule', bot.name)).toBe(0);
  });

  it('is not brought on by an outdated timer', async ({ expect }) => {
    const { bot, handler } = await obeying();
    await order(bot, { subscribe: { topic: 'vip', expires_in_seconds: HOUR } });
    const { relevo } = context;
    const timers = (condition: string) => countOf(relevo, 'router.schedule', bot.name, condition);
    await expect.poll(() => timers('true')).toBe(1);
    await relevo.sql('UPDATE router.schedule SET due_at = now() WHERE tenant_id = $1', [bot.name]);
    await expect.poll(() => timers("due_at > now() + interval '50 minutes'")).toBe(1);
    expect(await ask(bot, { user: 1, text: '/vip' })).toBe('in');
    expect(newsAt(handler)).toEqual(['started vip']);
  });

  it('is extended once by each cause, from however many places at a time', async ({ expect }) => {
    const { bot, handler } = await obeying();
    const api = subscriptionsOf(context.relevo, bot);
    const subscribe = { topic: 'vip', expires_in_seconds: HOUR, extend: true };
    const first = bot.say({ user: 1, text: JSON.stringify({ subscribe }) });
    await Promise.all([
      first.accepted.then(() => bot.repeat(first).accepted),
      ...range(5).map((n) => order(bot, { subscribe }, { group: `-${n + 1}` })),
      ...range(8).map((n) => api.add({ ...subscribe, user_id: '1' }, { 'idempotency-key': `${n % 4}` })),
    ]);
    await expect.poll(() => newsAt(handler).length).toBe(10);
    expect(secondsOf((await api.list())[0])).toBe(10 * HOUR);

    const expires_at = new Date(Date.now() + 60_000).toISOString();
    await order(bot, { subscribe: { topic: 'vip', expires_at } });
    expect(await api.list()).toMatchObject([{ expires_at }]);
    await order(bot, { subscribe: { topic: 'vip', expires_at: '2020-01-01T00:00:00Z' } });
    await expect.poll(() => newsAt(handler).slice(10)).toEqual(['renewed vip', 'ended vip expired']);
  });

  it('names the guild that a role was given in, wherever the user renews', async ({ expect }) => {
    const [first, second] = ['1200000000000000001', '1200000000000000002'];
    const subscribe = { topic: 'vip', expires_in_seconds: HOUR, extend: true };
    const routes = [{ when: { command: 'pay' }, subscribe, reply: { text: 'paid' } }];
    const { bot, handler } = await handledBot(context.relevo, 'discord', () => undefined, { routes });
    const news = () =>
      handler.calls.map(({ event: { subscription: each } }) => `${each.change} ${each.guild_id}`);
    await ask(bot, { user: 1, guild: first, chat: '501', text: '/pay' });
    await expect.poll(news).toEqual([`started ${first}`]);
    await ask(bot, { user: 1, text: '/pay' });
    await expect.poll(() => news().slice(1)).toEqual([`renewed ${first}`]);

    await context.relevo.sql('UPDATE router.subscriptions SET expires_at = now() WHERE tenant_id = $1', [
      bot.name,
    ]);
    await ask(bot, { user: 1, guild: second, chat: '502', text: '/pay' });
    await expect.poll(() => news().slice(2)).toEqual([`ended ${first}`, `started ${second}`]);
  });

  it('reaches the handler while a ticket is open', async ({ expect }) => {
    const human = { when: { command: 'human' }, handover: {}, reply: { text: 'One moment' } };
    const { bot, handler } = await obeying(undefined, [human]);
    await ask(bot, { user: 1, text: '/human' });
    await subscriptionsOf(context.relevo, bot).add({ topic: 'vip', user_id: '1', expires_in_seconds: 1 });
    await expect.poll(() => newsAt(handler)).toEqual(['started vip', 'ended vip expired']);
  });

  it("lets a handler give a paying member a guild's role and take it away", async ({ expect }) => {
    const { relevo } = context;
    const [ours, theirs, user] = ['1200000000000000001', '1200000000000000002', '1300000000000000001'];
    const ending = latch();
    const handler = await relevo.handler(async ({ entitlement, subscription, user }) => {
      if (entitlement?.change === 'created') return { subscribe: { topic: 'vip', expires_in_seconds: HOUR } };
      if (entitlement) return ending.opened.then(() => ({ unsubscribe: 'vip' }));
      const method = subscription.change === 'ended' ? 'DELETE' : 'PUT';
      return { calls: [{ method, path: `/guilds/${subscription.guild_id}/members/${user.id}/roles/77` }] };
    });
    const bot = relevo.simulate<DiscordBot>('discord', { limits: false });
    for (const guild of [ours, theirs]) bot.addGuild(guild);
    const routes = [...GATED, { http: handler.action }];
    await relevo.apply({
      tenants: ['club', 'rival'].map((id) => ({ id, routes })),
      bots: [
        {
          ...credentialsOf(bot),
          tenant: 'club',
          limits: NO_LIMITS,
          guilds: { [ours]: 'club', [theirs]: 'rival' },
        },
      ],
    });
    const roles = () => bot.actions.map(({ name }) => name).filter((name) => name.endsWith('Role'));
    const entitlement = { id: '900', sku_id: '901', user_id: user, guild_id: ours };

    await bot.event('ENTITLEMENT_CREATE', entitlement).accepted;
    await expect.poll(roles).toEqual(['addRole']);
    expect(await ask(bot, { user, guild: ours, chat: '501', text: '/vip' })).toBe('in');
    expect(await ask(bot, { user, guild: theirs, chat: '502', text: '/vip' })).toBe('out');
    await bot.event('ENTITLEMENT_DELETE', entitlement).accepted;
    ending.open();
    await expect.poll(roles).toEqual(['addRole', 'removeRole']);

    // Neither the guild nor a channel of another tenant can be claimed.
    const api = subscriptionsOf(relevo, bot, 'rival');
    const entry = { topic: 'vip', user_id: user };
    expect((await api.add({ ...entry, guild_id: ours })).body.detail).toContain(
      "one of this tenant's guilds",
    );
    handler.logic = () => replying('intruding');
    await api.add({ ...entry, guild_id: theirs, chat_id: '501' });
    expect(await relevo.deadLetters(bot)).toMatchObject([{ tenant_id: 'rival', stage: 'outbound-sender' }]);
    expect(textsTo(bot, '501')).toEqual(['in']);
  });
});

describe.concurrent('subscribing by payment', () => {
  it('passes a refund on to the next route', async ({ expect }) => {
    const when = { type: 'payment', platform_type: 'message' };
    const routes = [
      { when, subscribe: { topic: 'vip', expires_in_seconds: HOUR, extend: true } },
      { when, unsubscribe: 'vip' },
      ...GATED,
    ];
    const bot = await context.relevo.addBot<TelegramBot>('telegram', { routes });
    await bot.pay({ user: 1 }).accepted;
    expect(await ask(bot, { user: 1, text: '/vip' })).toBe('in');
    const refunded_payment = { currency: 'XTR', total_amount: 1, telegram_payment_charge_id: 'charge-1' };
    const from = { id: Number(bot.token.split(':')[0]), is_bot: true, first_name: 'Shop' };
    await bot.post(telegramMessage(bot, 1, { from, refunded_payment })).accepted;
    expect(await ask(bot, { user: 1, text: '/vip' })).toBe('out');
  });
});

describe.concurrent('subscribing by handler', () => {
  it('takes a payment, once though its dead letter is replayed, and shows what is held', async ({
    expect,
  }) => {
    const { relevo } = context;
    const { bot, handler } = await handledBot(relevo, 'telegram', () => new Respond(400), {
      route: { with_subscriptions: true },
    });
    await bot.pay({ user: 1 }).accepted;
    const [letter] = await relevo.deadLetters(bot);
    handler.logic = ({ payment }) =>
      payment && { subscribe: { topic: 'vip', expires_in_seconds: HOUR, extend: true } };
    await Promise.all(range(2).map(() => relevo.api('POST', `/v1/dead-letters/${letter.id}/retry`)));
    const { event } = await until('it starts', () => handler.calls.find(({ event }) => event.subscription));
    const [held] = await subscriptionsOf(relevo, bot).list();
    expect(secondsOf(held)).toBe(HOUR);
    expect(handler.calls[0].event.subscriptions).toEqual([]);
    expect(event).toMatchObject({
      platform_type: 'subscription_started',
      conversation_id: handler.calls[0].event.conversation_id,
      subscriptions: [{ topic: 'vip', expires_at: held.expires_at }],
    });
  });

  it('takes a late answer, once', async ({ expect }) => {
    const { bot, handler } = await handledBot(
      context.relevo,
      'telegram',
      ({ text }) => text && new Respond(202),
    );
    const { id } = await handed(bot, handler, { user: 1, text: 'buy' });
    const subscribe = { topic: 'vip', expires_in_seconds: HOUR, extend: true };
    for (const _ of range(2)) await answerLate(context.relevo, id, { subscribe });
    await expect.poll(() => newsAt(handler)).toEqual(['started vip']);
    const [held] = await subscriptionsOf(context.relevo, bot).list();
    expect([secondsOf(held), held.chat_id]).toEqual([HOUR, '1']);
  });

  it('stops answers and events that feed each other', async ({ expect }) => {
    const { bot, handler } = await obeying(({ subscription }) =>
      subscription.change === 'ended' ? { subscribe: 'a' } : { unsubscribe: 'a' },
    );
    await order(bot, { subscribe: 'a' });
    expect(await context.relevo.deadLetters(bot)).toMatchObject([{ reason: 'subscription_loop' }]);
    expect(newsAt(handler)).toEqual(range(3).flatMap(() => ['started a', 'ended a unsubscribed']));
  });

  it('refuses a topic beyond the hundredth', async ({ expect }) => {
    const { bot } = await obeying();
    const api = subscriptionsOf(context.relevo, bot);
    expect((await api.addMany(range(100).map((n) => ({ topic: `t${n}`, user_id: '1' })))).status).toBe(204);
    expect((await api.add({ topic: 'more', user_id: '1' })).status).toBe(409);
    await bot.say({ user: 1, text: JSON.stringify({ subscribe: 'more' }) }).accepted;
    expect(await context.relevo.deadLetters(bot)).toMatchObject([{ reason: 'too_many_topics' }]);
  });
});

describe.concurrent('the API', () => {
  it('adds users who never wrote, pages through them, and announces a removal once', async ({ expect }) => {
    const { bot, handler } = await obeying();
    const api = subscriptionsOf(context.relevo, bot);
    await api.addMany(range(5).map((n) => ({ topic: 'news', user_id: `${n + 1}` })));
    const first = await api.page({ limit: 3 });
    const second = await api.page({ limit: 3, cursor: first.next_cursor });
    expect([...first.data, ...second.data].map(({ user }) => Number(user.id)).sort((a, b) => a - b)).toEqual([
      1, 2, 3, 4, 5,
    ]);
    expect(second.next_cursor).toBeNull();

    const removals = await Promise.all(range(3).map(() => api.remove('news', '2')));
    expect(removals.map(({ status }) => status)).toEqual([204, 204, 204]);
    await api.add({ topic: 'last', user_id: '2' });
    await expect.poll(() => newsAt(handler)).toContain('started last');
    expect(newsAt(handler).filter((news) => news.startsWith('ended'))).toEqual(['ended news removed']);
    expect(await api.list({ user_id: '2' })).toMatchObject([{ topic: 'last' }]);
  });

  it('refuses an Idempotency-Key that comes again with other terms', async ({ expect }) => {
    const api = subscriptionsOf(context.relevo, await context.relevo.addBot('telegram'));
    const add = async (expires_in_seconds: number) =>
      (
        await api.add(
          { topic: 'vip', user_id: '1', expires_in_seconds, extend: true },
          { 'idempotency-key': 'k' },
        )
      ).status;
    expect([await add(HOUR), await add(2 * HOUR), await add(HOUR)]).toEqual([200, 409, 200]);
    expect(secondsOf((await api.list())[0])).toBe(HOUR);
    expect((await api.add({ topic: 'archive', user_id: '1' }, { 'idempotency-key': 'k' })).status).toBe(200);
  });

  it('audits who gave and who took away, without naming the user', async ({ expect }) => {
    const { relevo } = context;
    const { bot, handler } = await obeying();
    const key = await relevo.keyFor(bot.name);
    const user_id = '7700112233';
    await key.api('POST', '/v1/subscriptions', {
      bot_id: bot.name,
      topic: 'vip',
      user_id,
      expires_in_seconds: HOUR,
    });
    await subscriptionsOf(relevo, bot).remove('vip', user_id);
    const log = async () =>
      (await relevo.api('GET', `/v1/audit?tenant_id=${bot.name}&action=subscription`)).body.data;
    await expect.poll(log).toMatchObject([
      { action: 'subscription.removed', target: 'vip', actor: { kind: 'operator' } },
      {
        action: 'subscription.added',
        actor: { key_id: key.id },
        details: { count: 1, expires_in_seconds: HOUR },
      },
    ]);
    const [, added] = await log();
    expect(JSON.stringify(await log())).not.toContain(user_id);
    await expect.poll(() => handler.calls[0]?.event.trace_id).toBe(added.details.trace_id);
  });

  it('takes a full batch, and no more', async ({ expect }) => {
    const api = subscriptionsOf(context.relevo, await context.relevo.addBot('telegram'));
    const entries = range(501).map((n) => ({ topic: 'news', user_id: `${n + 1}`, expires_in_seconds: HOUR }));
    expect((await api.addMany(entries)).status).toBe(400);
    expect((await api.addMany(entries.slice(1))).status).toBe(204);
    expect(await api.topics()).toEqual([{ topic: 'news', subscribers: 500, reachable: 500 }]);
  });

  it('stores a name that Postgres would refuse', async ({ expect }) => {
    const api = subscriptionsOf(context.relevo, await context.relevo.addBot('telegram'));
    const { body } = await api.add({ topic: 'a', user_id: '1', name: 'A\u0000\ud800' });
    expect(body.user.name).toBe('A\uFFFD\uFFFD');
  });

  it('adds none of a batch that has a mistake, and says where it is', async ({ expect }) => {
    const api = subscriptionsOf(context.relevo, await context.relevo.addBot('telegram'));
    const mistakes = [{ user_id: 'ana' }, { expires_at: '2020-01-01T00:00:00Z' }, { guild_id: '1' }];
    const { status, body } = await api.addMany(
      [{}, ...mistakes].map((each) => ({ topic: 'a', user_id: '1', ...each })),
    );
    expect(status).toBe(400);
    expect(body.detail).toMatch(/\[1\]\.user_id.*\[2\]\.expires_at.*\[3\]\.guild_id/);
    expect(await api.list()).toEqual([]);
  });
});
