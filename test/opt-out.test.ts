import { describe, it } from 'vitest';
import { Database, EffectfulStatement } from '#database';
import { userKeyOf } from '../apps/router/src/identity/user-key.js';
import { Audience } from '../apps/router/src/subscriptions/audience.js';
import { usernameMutesMigration } from '../apps/router/src/subscriptions/migration.js';
import { WhatsAppNames } from '../apps/router/src/subscriptions/names.js';
import type { DiscordBot, TelegramBot, WhatsAppApp } from '../apps/simulator/src/index.js';
import { ECHO, range, textsTo } from './support/bots.js';
import { ask } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import { handledBot } from './support/handled-bot.js';
import { ONE_PROCESS } from './support/installation.js';
import { latch } from './support/latch.js';
import { countOf, eraseUser, exported } from './support/privacy.js';
import { newsAt, subscriptionsOf } from './support/subscriptions.js';
import { until } from './support/until.js';

const context = useInstallation(ONE_PROCESS);

const [PHONE, NEW_PHONE] = ['15550001111', '15550002222'];
const GATED = [
  { when: { command: 'vip', subscribed: 'vip' }, reply: { text: 'in' } },
  { when: { command: 'vip' }, reply: { text: 'out' } },
];

/** Subscribes a user, and returns what tells why broadcasts pass them by. */
async function subscribed(bot, user_id: string, more = {}) {
  const api = subscriptionsOf(context.relevo, bot);
  await api.add({ topic: 'vip', user_id, ...more });
  return async () => (await api.list())[0].muted;
}

const userIdIn = ({ payload }) => /"user_id":"(.+?)"/.exec(JSON.stringify(payload))?.[1] ?? '';

function notify(app: WhatsAppApp, field: string, items: object[]) {
  const [{ phoneNumberId, businessAccountId }] = app.numbers;
  const changes = [{ field, value: { metadata: { phone_number_id: phoneNumberId }, [field]: items } }];
  return app.post({ object: 'whatsapp_business_account', entry: [{ id: businessAccountId, changes }] })
    .accepted;
}

describe.concurrent('STOP', () => {
  it('mutes on the exact word alone, is confirmed, keeps paid access, and ends with START', async ({
    expect,
  }) => {
    const messages = { en: { opted_out: 'Send START to come back', opted_in: 'Hello again' } };
    const bot = await context.relevo.addBot('telegram', { routes: GATED, tenant: { messages } });
    const muted = await subscribed(bot, '1');
    for (const text of ['please stop', '/stop music', '/stop promotions', '/unsubscribe'])
      await bot.say({ user: 1, text }).accepted;
    await bot.say({ user: 1, group: '-5', text: 'stop' }).accepted;
    expect(await ask(bot, { user: 1, text: '/vip' })).toBe('in');
    expect(await muted()).toEqual([]);

    expect(await ask(bot, { user: 1, text: ' ARRET! ' })).toContain('Send START');
    expect(await muted()).toEqual(['stop']);
    expect(await subscriptionsOf(context.relevo, bot).topics()).toMatchObject([
      { subscribers: 1, reachable: 0 },
    ]);
    expect(await ask(bot, { user: 1, text: '/vip' })).toBe('in');
    expect(await ask(bot, { user: 1, text: 'Start' })).toContain('again');
    expect(await muted()).toEqual([]);
    expect(textsTo(bot, '-5')).toEqual([]);
  });

  it('is obeyed in silence by a bot whose tenant wrote no confirmation', async ({ expect }) => {
    const bot = await context.relevo.addBot('telegram', { routes: GATED });
    const muted = await subscribed(bot, '1');
    for (const text of ['/start', 'start', 'stop', '/vip']) await bot.say({ user: 1, text }).accepted;
    await expect.poll(() => textsTo(bot, 1)).toEqual(['in']);
    expect(await muted()).toEqual(['stop']);
  });

  it('takes /stop all for stop, and ends with a deep link', async ({ expect }) => {
    const bot = await context.relevo.addBot('telegram');
    const muted = await subscribed(bot, '1');
    await ask(bot, { user: 1, text: '/stop ALL' });
    expect(await muted()).toEqual(['stop']);
    await ask(bot, { user: 1, text: '/start promo42' });
    expect(await muted()).toEqual([]);
  });

  it("still reaches the tenant's routes, and is lifted only by the user's own wish", async ({ expect }) => {
    const routes = [{ when: { command: 'join' }, subscribe: 'vip', reply: { text: 'joined' } }, ECHO];
    const bot = await context.relevo.addBot('telegram', { routes });
    await ask(bot, { user: 1, text: '/stop' });
    const muted = await subscribed(bot, '1');
    expect(await muted()).toEqual(['stop']);
    await ask(bot, { user: 1, text: '/join' });
    expect(await muted()).toEqual([]);
    expect(textsTo(bot, 1)).toEqual(['echo /stop', 'joined']);
  });

  it("goes by the tenant's words and confirmation", async ({ expect }) => {
    const messages = { en: { opted_out: 'Bye' }, es: { opted_out: 'Adiós {{user.name}}' } };
    const bot = await context.relevo.addBot('telegram', {
      tenant: { messages, opt_out: { stop: ['basta'] } },
    });
    for (const text of ['stop', '¡Basta!'])
      await bot.say({ user: 1, text, name: 'Ana', language: 'es' }).accepted;
    await expect.poll(() => textsTo(bot, 1)).toEqual(['echo stop', 'echo ¡Basta!', 'Adiós Ana']);
  });

  it('holds while the conversation waits for its handler', async ({ expect }) => {
    const { open, opened } = latch();
    const { bot } = await handledBot(context.relevo, 'telegram', () => opened);
    const muted = await subscribed(bot, '1');
    for (const text of ['hello', 'stop']) await bot.say({ user: 1, text }).accepted;
    await expect.poll(muted).toEqual(['stop']);
    open();
  });

  it('outlives erasure, with no id, while the subscription and its timer go', async ({ expect }) => {
    const { relevo } = context;
    const bot = await relevo.addBot('whatsapp');
    const count = (table: string) => countOf(relevo, `router.${table}`, bot.name);
    await subscribed(bot, PHONE, { expires_in_seconds: 3600 });
    await ask(bot, { user: PHONE, text: 'STOP' });
    await expect.poll(() => count('schedule')).toBe(1);
    const { tables } = await exported(relevo, '--tenant', bot.name, '--bot', bot.name, '--user', PHONE);
    expect(tables).toEqual(expect.arrayContaining(['router subscriptions', 'router mutes']));

    await eraseUser(relevo, { id: bot.name }, bot, PHONE);
    expect([await count('subscriptions'), await count('schedule')]).toEqual([0, 0]);
    expect(await countOf(relevo, 'router.mutes', bot.name, 'chat_id IS NOT NULL')).toBe(0);
    expect(await (await subscribed(bot, PHONE))()).toEqual(['stop']);
  });
});

it('erases by phone a subscriber whose conversation has expired, and not an earlier one of that number', async ({
  expect,
}) => {
  const { relevo } = context;
  const bot = await relevo.addBot<WhatsAppApp>('whatsapp');
  await ask(bot, { user: PHONE, text: 'hi' });
  await subscribed(bot, PHONE);
  expect(await countOf(relevo, 'router.subscriptions', bot.name, `user_id <> phone`)).toBe(1);
  for (const table of ['conversations', 'users', 'aliases'])
    await relevo.sql(`DELETE FROM router.${table} WHERE tenant_id = $1`, [bot.name]);
  await relevo.sql(
    `INSERT INTO router.subscriptions
     SELECT (jsonb_populate_record(s, $2)).* FROM router.subscriptions s WHERE tenant_id = $1`,
    [
      bot.name,
      {
        user_id: 'US.1',
        user_key: userKeyOf({ tenant_id: bot.name, bot_id: bot.name }, 'US.1'),
        started_at: '2020-01-01',
      },
    ],
  );

  await eraseUser(relevo, { id: bot.name }, bot, PHONE);
  expect(
    await relevo.sql('SELECT user_id FROM router.subscriptions WHERE tenant_id = $1', [bot.name]),
  ).toEqual([{ user_id: 'US.1' }]);
});

describe.concurrent('Telegram', () => {
  it("loses a block under a channel's username in an upgrade, and no other mute", async ({ expect }) => {
    const { relevo } = context;
    await relevo.sql(`
      INSERT INTO router.mutes (key, reason, tenant_id, bot_id, chat_id, changed_at)
      SELECT gen_random_uuid(), reason, 'upgraded', 'bot', chat_id, now()
      FROM (VALUES ('blocked', '@news'), ('blocked', '1'), ('stop', '@news')) AS mute (reason, chat_id)`);
    await new usernameMutesMigration().up({ query: (sql) => relevo.sql(sql) });
    expect(
      await relevo.sql("SELECT reason, chat_id FROM router.mutes WHERE tenant_id = 'upgraded' ORDER BY 1"),
    ).toEqual([
      { reason: 'blocked', chat_id: '1' },
      { reason: 'stop', chat_id: '@news' },
    ]);
  });

  it('mutes a user who blocks the bot until they unblock it', async ({ expect }) => {
    const bot = await context.relevo.addBot<TelegramBot>('telegram');
    const muted = await subscribed(bot, '1');
    bot.block(1);
    await expect.poll(muted).toEqual(['blocked']);
    bot.unblock(1);
    await expect.poll(muted).toEqual([]);
  });

  it('mutes a group that removes the bot', async ({ expect }) => {
    const bot = await context.relevo.addBot<TelegramBot>('telegram');
    const muted = await subscribed(bot, '1', { chat_id: '-7' });
    const member = (status: string) => ({ status, user: { id: 99, is_bot: true, first_name: 'Bot' } });
    const where = { chat: { id: -7, type: 'group' }, from: { id: 2, first_name: 'Bo' }, date: 1 };
    const change = { old_chat_member: member('member'), new_chat_member: member('left') };
    await bot.post({ update_id: 1, my_chat_member: { ...where, ...change } }).accepted;
    await expect.poll(muted).toEqual(['blocked']);
  });
});

describe.concurrent('Discord', () => {
  it('mutes the channels of a guild that removes the bot, until it is added again', async ({ expect }) => {
    const guild = '1200000000000000001';
    const routes = [{ when: { command: 'join' }, subscribe: 'vip', reply: { text: 'joined' } }];
    const bot = await context.relevo.addBot<DiscordBot>('discord', { routes, bot: { gateway: true } });
    await until('the Gateway is connected', () => bot.gateway.connectedShards.length);
    await ask(bot, { user: 1, guild, chat: '501', text: '/join' });
    const api = subscriptionsOf(context.relevo, bot);
    await api.add({ topic: 'vip', user_id: '2', guild_id: guild, chat_id: '502' });
    const reachable = async () => (await api.topics())[0].reachable;
    expect(await reachable()).toBe(2);
    bot.gateway.dispatch('GUILD_DELETE', { id: guild });
    await expect.poll(reachable).toBe(0);
    bot.gateway.dispatch('GUILD_CREATE', { id: guild, joined_at: new Date().toISOString() });
    await expect.poll(reachable).toBe(2);

    // This time nothing says that it is back.
    bot.gateway.dispatch('GUILD_DELETE', { id: guild });
    await expect.poll(reachable).toBe(0);
    await ask(bot, { user: 1, guild, chat: '501', text: '/join' });
    expect(await reachable()).toBe(2);
  });
});

describe.concurrent('WhatsApp', () => {
  function prefer(app: WhatsAppApp, value: string, agoSeconds: number) {
    const timestamp = Math.floor(Date.now() / 1000) - agoSeconds;
    return notify(app, 'user_preferences', [
      { wa_id: PHONE, category: 'marketing_messages', value, timestamp },
    ]);
  }

  it('obeys the latest marketing preference, in whatever order they arrive', async ({ expect }) => {
    const app = await context.relevo.addBot<WhatsAppApp>('whatsapp');
    const muted = await subscribed(app, `+${PHONE}`);
    await prefer(app, 'stop', 20);
    await expect.poll(muted).toEqual(['marketing']);
    await prefer(app, 'resume', 30);
    await ask(app, { user: PHONE, text: 'start' });
    expect(await muted()).toEqual(['marketing']);
    await prefer(app, 'resume', 10);
    await expect.poll(muted).toEqual([]);
  });

  it('takes a wish for a topic as the end of a STOP, although the number is hidden by then', async ({
    expect,
  }) => {
    const routes = [{ when: { command: 'subscribe' }, subscribe: { topic: 'vip' } }];
    const app = await context.relevo.addBot<WhatsAppApp>('whatsapp', { routes });
    const muted = await subscribed(app, PHONE);
    const write = (sender: object, body: string) =>
      notify(app, 'messages', [
        { ...sender, from_user_id: 'US.1', id: `wamid.${body}`, type: 'text', text: { body } },
      ]);
    await write({ from: PHONE }, 'stop');
    await expect.poll(muted).toEqual(['stop']);
    await write({}, '/subscribe');
    await expect.poll(muted).toEqual([]);
  });

  it('ends what was added by phone when given the user id that handlers see', async ({ expect }) => {
    const { bot, handler } = await handledBot(context.relevo, 'whatsapp', () => undefined, { routes: GATED });
    const api = subscriptionsOf(context.relevo, bot);
    await api.add({ topic: 'vip', user_id: PHONE });
    const user_id = userIdIn(bot.say({ user: PHONE, text: '/vip' }));
    await expect.poll(() => textsTo(bot, PHONE)).toEqual(['in']);
    expect(await api.list({ user_id })).toHaveLength(1);
    await api.remove('vip', user_id);
    expect(await ask(bot, { user: PHONE, text: '/vip' })).toBe('out');
    await expect.poll(() => newsAt(handler)).toEqual(['started vip', 'ended vip removed']);
  });

  it("keeps the longer of two subscriptions that prove to be one user's", async ({ expect }) => {
    const { bot, handler } = await handledBot(context.relevo, 'whatsapp', () => undefined);
    const api = subscriptionsOf(context.relevo, bot);
    const hello = bot.say({ user: PHONE, text: 'hello' });
    await until('they are known', () => handler.calls.length);
    await api.add({ topic: 'vip', user_id: userIdIn(hello), expires_in_seconds: 60 });
    const { body } = await api.add({ topic: 'vip', user_id: NEW_PHONE, expires_in_seconds: 3600 });
    await bot.changeNumber({ user: PHONE, to: NEW_PHONE }).accepted;
    await expect.poll(() => api.list()).toMatchObject([{ expires_at: body.expires_at, chat_id: NEW_PHONE }]);
    await api.remove('vip', NEW_PHONE);
    await expect.poll(() => newsAt(handler)).toEqual(['started vip', 'started vip', 'ended vip removed']);
  });

  it('follows a crowd of changed numbers in one webhook, and a run from one user', async ({ expect }) => {
    const bot = await context.relevo.addBot<WhatsAppApp>('whatsapp', { routes: [] });
    const api = subscriptionsOf(context.relevo, bot);
    const phone = (user: number, step: number) => `1555${100 + step}${1000 + user}`;
    await api.addMany(range(40).map((user) => ({ topic: 'vip', user_id: phone(user, 0) })));
    bot.say({ user: phone(1, 0), text: 'stop' });
    await expect.poll(async () => (await api.list({ user_id: phone(1, 0) }))[0].muted).toEqual(['stop']);
    const { payload } = bot.changeNumber({ user: PHONE, to: NEW_PHONE });
    const change = (user: number, step: number, id = 0) =>
      JSON.parse(
        JSON.stringify(payload.entry[0])
          .replaceAll(PHONE, phone(user, 0))
          .replaceAll(NEW_PHONE, phone(user, step))
          .replaceAll('wamid.', `wamid.${user}.${id}.`),
      );
    // These change nothing, but use up the rounds that the intake makes itself.
    const idle = range(8).map((index) => change(39, 0, index + 1));
    const entry = [...idle, ...range(40).map((user) => change(user, 1))];
    await bot.post(JSON.stringify({ ...payload, entry })).accepted;

    const chats = async () =>
      (await api.list()).map(({ chat_id, muted }) => [chat_id, ...muted].join()).sort();
    await expect.poll(chats).toEqual(range(40).map((user) => phone(user, 1) + (user === 1 ? ',stop' : '')));
    const tasks = () =>
      countOf(context.relevo, 'router.endings', bot.name, `ending LIKE '%subscription_move%'`);
    expect(await until('a task has ended', tasks)).toBeLessThanOrEqual(4);
  });

  it('knows a user who was added by phone, and follows them to a new number', async ({ expect }) => {
    const { bot, handler } = await handledBot(context.relevo, 'whatsapp', () => undefined, {
      routes: GATED,
      route: { with_subscriptions: true },
    });
    const api = subscriptionsOf(context.relevo, bot);
    await api.add({ topic: 'vip', user_id: PHONE, expires_in_seconds: 3600 });
    expect(await ask(bot, { user: PHONE, text: '/vip' })).toBe('in');
    bot.say({ user: PHONE, text: 'stop' });
    await expect.poll(() => api.list()).toMatchObject([{ muted: ['stop'] }]);
    await bot.changeNumber({ user: PHONE, to: NEW_PHONE }).accepted;
    await expect
      .poll(() => api.list())
      .toMatchObject([{ user: { phone: NEW_PHONE }, chat_id: NEW_PHONE, muted: ['stop'] }]);
    expect(await ask(bot, { user: NEW_PHONE, text: '/vip' })).toBe('in');

    await api.add({ topic: 'vip', user_id: NEW_PHONE, expires_in_seconds: 1 });
    await expect.poll(() => newsAt(handler)).toEqual(['started vip', 'renewed vip', 'ended vip expired']);
    expect(new Set(handler.calls.map(({ event }) => event.conversation_id)).size).toBe(1);

    await api.add({ topic: 'vip', user_id: NEW_PHONE });
    await bot.say({ user: PHONE, text: 'I have the old number now' }).accepted;
    await expect
      .poll(() => handler.callsWith('I have the old number now'))
      .toMatchObject([{ event: { subscriptions: [] } }]);
  });
});

describe.concurrent("a broadcast's audience", () => {
  function audienceOf(bot, onTestFinished) {
    const database = new Database({ url: context.relevo.urls.database, connectionsMax: 1 });
    onTestFinished(() => database.close());
    return {
      database,
      audience: new Audience(database, { bot: () => bot } as never, new WhatsAppNames(database)),
    };
  }

  it('has each chat once, in pages, and none that is muted', async ({ expect, onTestFinished }) => {
    const bot = await context.relevo.addBot('telegram');
    const { database, audience } = audienceOf(bot, onTestFinished);
    const ids = [bot.name, bot.name] as const;
    const chats = [undefined, undefined, undefined, undefined, '-9', '-9'];
    await subscriptionsOf(context.relevo, bot).addMany(
      chats.map((chat_id, n) => ({ topic: 'news', user_id: `${n + 1}`, chat_id, language: 'fr' })),
    );
    await ask(bot, { user: 1, text: 'hola', language: 'es' });
    await ask(bot, { user: 3, text: 'stop' });
    const { statement, values } = new EffectfulStatement(
      (writes) => `WITH ${writes} done AS (SELECT) SELECT`,
      1,
    ).for([audience.blocked(...ids, { chat_id: '4' }, Date.now())]);
    await database.run(statement, values);

    const news = { tenant_id: bot.name, bot_id: bot.name, topic: 'news' };
    const first = await audience.page(news, undefined, 2);
    const all = [...first, ...(await audience.page(news, first[1].cursor, 2))];
    expect(all.map(({ to, language }) => `${to.chat_id} ${language}`).sort()).toEqual([
      '-9 undefined',
      '1 es',
      '2 fr',
    ]);
    expect(await audience.count(news)).toBe(3);
  });

  it('knows an opt-out in a list by phone or by user id, with no topic', async ({
    expect,
    onTestFinished,
  }) => {
    const app = await context.relevo.addBot<WhatsAppApp>('whatsapp');
    const { audience } = audienceOf(app, onTestFinished);
    const account_id = app.numbers[0].phoneNumberId;
    const userId = userIdIn(app.say({ user: PHONE, text: 'stop' }));
    await expect.poll(() => textsTo(app, PHONE)).toEqual(['echo stop']);
    const list = [PHONE, userId, NEW_PHONE].map((chat_id) => ({ chat_id, account_id }));
    expect([...(await audience.optedOut(app.name, app.name, list))]).toEqual(list.slice(0, 2));

    const message = {
      id: 'wamid.1',
      from: NEW_PHONE,
      type: 'button',
      button: { payload: 'x', text: 'Stop promotions' },
    };
    await notify(app, 'messages', [message]);
    await expect.poll(async () => (await audience.optedOut(app.name, app.name, list)).size).toBe(3);
  });

  it('knows an opt-out from a new number in a list that has the old one', async ({
    expect,
    onTestFinished,
  }) => {
    const app = await context.relevo.addBot<WhatsAppApp>('whatsapp');
    const { audience } = audienceOf(app, onTestFinished);
    const account_id = app.numbers[0].phoneNumberId;
    const list = [PHONE, NEW_PHONE].map((chat_id) => ({ chat_id, account_id }));
    const optedOut = async () => [...(await audience.optedOut(app.name, app.name, list))];
    await ask(app, { user: PHONE, text: 'hi' });
    app.changeNumber({ user: PHONE, to: NEW_PHONE });
    await until('the ids are linked', () =>
      countOf(context.relevo, 'router.aliases', app.name, 'former IS NOT NULL'),
    );
    await ask(app, { user: NEW_PHONE, text: 'stop' });
    expect(await optedOut()).toEqual(list);
    await ask(app, { user: NEW_PHONE, text: 'start' });
    expect(await optedOut()).toEqual([]);
  });

  it('leaves out a number that the list spells otherwise than WhatsApp', async ({
    expect,
    onTestFinished,
  }) => {
    const app = await context.relevo.addBot<WhatsAppApp>('whatsapp');
    const { audience } = audienceOf(app, onTestFinished);
    await ask(app, { user: '5215512345678', text: 'stop' });
    const list = [{ chat_id: '525512345678', account_id: app.numbers[0].phoneNumberId }];
    expect([...(await audience.optedOut(app.name, app.name, list))]).toEqual(list);
  });
});
