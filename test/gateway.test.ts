import { describe, expect, it } from 'vitest';
import type { DiscordBot, TelegramBot } from '../apps/simulator/src/index.js';
import { credentialsOf, NO_LIMITS, range } from './support/bots.js';
import { eventsAt, receivedBy } from './support/exchanges.js';
import { useInstallation } from './support/fixture.js';
import type { HandlerServer, Logic } from './support/handler-server.js';
import { latch } from './support/latch.js';
import { nested } from './support/payloads.js';
import type { ServiceProcess } from './support/service-process.js';
import { until } from './support/until.js';

const INGESTS = ['ingest-discord', 'ingest-telegram'];
const BACKLOG = 40;
const user = 15550001;

const context = useInstallation(
  [INGESTS, INGESTS, ['tenant-config', 'router', 'outbound-sender', 'dlq-inspector']],
  () => ({
    RELEVO_TENANT_BACKLOG: `${BACKLOG}`,
  }),
);

const replicas = () => context.relevo.hosting('ingest-discord');
const labelOf = (bot: DiscordBot) => `bot_id="${bot.name}"`;
const shardsIn = (bot: DiscordBot, state: string) =>
  context.relevo.metric('relevo_gateway_shards', labelOf(bot), `state="${state}"`);
const gapsOf = (bot: DiscordBot) => context.relevo.metric('relevo_gateway_gaps_total', labelOf(bot));
const logsOf = (bot: DiscordBot) =>
  replicas().flatMap(({ logs }) => logs.filter(({ bot_id }) => bot_id === bot.name));
const textsAt = (handler: HandlerServer) => handler.calls.map(({ event }) => event.text);
const numbers = (from: number, to: number) => range(to - from).map((index) => `${from + index}`);
const guildOfShard = (shard: number) => String(BigInt(1000 + shard) << 22n);

async function gatewayBot({ gateway = {}, bot: settings = {}, logic = (() => undefined) as Logic } = {}) {
  const handler = await context.relevo.handler(logic);
  const bot = await context.relevo.addBot<DiscordBot>('discord', {
    routes: [{ http: handler.action }],
    simulator: { webhookUrl: undefined, gateway, limits: { perChannelPer5Seconds: Infinity } },
    bot: { gateway: true, ...settings },
  });
  const change = (changes: object, tenants: object[] = []) =>
    context.relevo.apply({
      tenants,
      bots: [{ ...credentialsOf(bot), tenant: bot.name, limits: NO_LIMITS, gateway: true, ...changes }],
    });
  const write = (texts: string[], guild?: string) =>
    texts.forEach((text) => bot.gateway.write({ user, text, guild }));
  const connected = (shards = 1) =>
    until(
      `${bot.name} has ${shards} shards connected`,
      () => bot.gateway.connectedShards.join() === range(shards).join(),
    );
  return { bot, handler, change, write, connected };
}

function backlogIsFull(tenant: string) {
  const ingests = [...replicas(), ...context.relevo.hosting('ingest-telegram')].filter(
    ({ running }) => running,
  );
  return until('every ingest knows that the backlog is full', () =>
    ingests.every(({ logs }) =>
      logs.some(({ message, tenant_id }) => tenant_id === tenant && message.startsWith('refusing')),
    ),
  );
}

describe.concurrent('the Gateway', () => {
  it('brings messages in order through every kind of reconnection, on one identify', async ({ expect }) => {
    const { bot, handler, write, connected } = await gatewayBot({ gateway: { heartbeatIntervalMs: 1000 } });
    const { gateway } = bot;
    await connected();
    const cuts = [
      () => gateway.drop(),
      () => gateway.requestReconnect(),
      () => gateway.drop(4008),
      () => (gateway.settings.acksHeartbeats = false),
    ];
    for (const [index, cut] of cuts.entries()) {
      cut();
      write(numbers(index * 5, index * 5 + 5));
      await expect.poll(() => gateway.resumeCount).toBeGreaterThan(index);
    }
    gateway.settings.acksHeartbeats = true;
    await expect.poll(() => textsAt(handler)).toEqual(numbers(0, 20));
    expect([gateway.identifyCount, await gapsOf(bot)]).toEqual([1, 0]);
  });

  it('stores an interaction, acknowledges it and answers it', async ({ expect }) => {
    const { bot, connected } = await gatewayBot({
      logic: ({ command }) => command && { replies: [{ text: command.args }] },
    });
    await connected();
    expect(await bot.say({ user, text: '/echo hello' }).accepted).toMatchObject({
      ok: true,
      body: { type: 5 },
    });
    expect(await receivedBy(bot, bot.chatOf({ user }))).toEqual(['hello']);
  });

  it('counts a session that Discord ended as a gap, and begins another', async ({ expect }) => {
    const { bot, handler, write, connected } = await gatewayBot();
    await connected();
    bot.gateway.invalidateSessions();
    await connected();
    write(['after']);
    await expect.poll(() => textsAt(handler)).toEqual(['after']);
    expect([bot.gateway.identifyCount, await gapsOf(bot)]).toEqual([2, 1]);
  });

  it('goes on without message content when Discord refuses it, and says so', async ({ expect }) => {
    const { bot, handler, write, connected } = await gatewayBot({ gateway: { privilegedIntents: [] } });
    await connected();
    write(['direct']);
    await expect.poll(() => textsAt(handler)).toEqual(['direct']);
    await expect
      .poll(() => logsOf(bot).map(({ message }) => message))
      .toContainEqual(expect.stringContaining('without the message_content'));
  });

  it('halts on an intent that the operator named and Discord refuses, until the bot is changed', async ({
    expect,
  }) => {
    const { bot, change, connected } = await gatewayBot({
      gateway: { privilegedIntents: [] },
      bot: { intents: ['guild_members'] },
    });
    await expect.poll(() => shardsIn(bot, 'halted')).toBe(1);
    await expect
      .poll(() => logsOf(bot))
      .toContainEqual(expect.objectContaining({ level: 'error', reason: 'disallowed_intents' }));
    await change({ intents: ['guilds'] });
    await connected();
    expect(bot.gateway.identifyCount).toBe(2);
    await expect.poll(() => shardsIn(bot, 'halted')).toBe(0);
  });

  it('halts on a wrong token, and never logs it', async ({ expect }) => {
    const { bot, change, connected } = await gatewayBot({ bot: { token: 'not-the-token' } });
    await expect.poll(() => shardsIn(bot, 'halted')).toBe(1);
    await change({});
    await connected();
    expect(
      replicas()
        .flatMap(({ lines }) => lines)
        .join(),
    ).not.toContain('not-the-token');
  });

  it('keeps a reserve of identifies', async ({ expect }) => {
    const { bot } = await gatewayBot({ gateway: { identifiesRemaining: 50 } });
    await expect.poll(() => shardsIn(bot, 'out_of_identifies')).toBe(1);
    expect(bot.gateway.identifyCount).toBe(0);
  });

  it('follows a change of shards, and ends the session only when it is turned off', async ({ expect }) => {
    const { bot, change, connected } = await gatewayBot({ gateway: { maxConcurrency: 2 } });
    await connected();
    await change({ shards: 2 });
    await connected(2);
    expect(bot.gateway.sessionCount).toBe(3);
    await change({ gateway: false });
    await expect.poll(() => bot.gateway.sessionCount).toBe(1);
  });

  it('takes more shards when Discord demands them', async ({ expect }) => {
    const { bot, connected } = await gatewayBot({ gateway: { maxConcurrency: 2 } });
    await connected();
    bot.gateway.settings.shards = 2;
    bot.gateway.drop(4011);
    await connected(2);
    expect(bot.gateway.identifyCount).toBe(3);
  });

  it('passes a dispatch that is beyond the limits, as a dead letter', async ({ expect }) => {
    const { bot, handler, write, connected } = await gatewayBot();
    await connected();
    bot.gateway.dispatch('SOMETHING_NEW', { deep: nested(200) });
    write(['next']);
    await expect.poll(() => textsAt(handler)).toEqual(['next']);
    expect(await context.relevo.deadLetters(bot)).toMatchObject([{ reason: 'unreadable' }]);
  });

  it.for([
    ['a whole batch', 600, ''],
    ['all that it may keep', 20, 'x'.repeat(1024 * 1024)],
  ] as const)(
    'lets an entitlement pass a full backlog from behind %s, and skips nothing',
    async ([, count, padding], { expect }) => {
      const gate = latch();
      const { bot, handler, write, connected } = await gatewayBot({ logic: () => gate.opened });
      await connected();
      write(numbers(0, BACKLOG));
      await backlogIsFull(bot.name);
      await until(
        'an interaction gets the apology',
        async () => ((await bot.say({ user: 2, text: '/hi' }).accepted).body as { type?: number }).type === 4,
      );

      for (const id of numbers(BACKLOG, BACKLOG + count))
        bot.gateway.dispatch('MESSAGE_CREATE', {
          id,
          channel_id: bot.chatOf({ user }),
          author: { id: `${user}` },
          content: id,
          padding,
        });
      bot.gateway.dispatch('ENTITLEMENT_CREATE', { id: '1', user_id: '3' });
      await until('the entitlement has passed', () => handler.calls.some(({ event }) => event.entitlement));
      await expect.poll(() => bot.gateway.resumeCount > 0).toBe(padding !== '');

      gate.open();
      await expect
        .poll(() => textsAt(handler).filter((text) => /^\d/.test(text ?? '')), { timeout: 60_000 })
        .toEqual(numbers(0, BACKLOG + count));
      expect(bot.gateway.identifyCount).toBe(1);
    },
  );

  it('stores what it holds for a full backlog before a change ends its session', async ({ expect }) => {
    const gate = latch();
    const { bot, handler, change, write, connected } = await gatewayBot({ logic: () => gate.opened });
    await connected();
    write(numbers(0, BACKLOG));
    await backlogIsFull(bot.name);
    write(numbers(BACKLOG, BACKLOG + 3));
    await until('it holds them', () => shardsIn(bot, 'stalled'));
    await change({ intents: ['direct_messages'] });
    await until('a new session has begun', () => bot.gateway.identifyCount === 2);
    gate.open();
    await expect.poll(() => textsAt(handler)).toEqual(numbers(0, BACKLOG + 3));
  });

  it("serves a shared bot's other tenants while one's backlog is full, and drops what is no one's", async ({
    expect,
  }) => {
    const gate = latch();
    const { bot, handler, change, write, connected } = await gatewayBot({ logic: () => gate.opened });
    const other = await context.relevo.handler(() => undefined);
    await change({ guilds: { 1: bot.name, 2: 'neighbour' } }, [
      { id: 'neighbour', routes: [{ http: other.action }] },
    ]);
    await connected();
    write(numbers(0, BACKLOG), '1');
    await backlogIsFull(bot.name);
    for (const [index, text] of numbers(BACKLOG, BACKLOG + 5).entries()) {
      for (const guild of ['1', '3', '2']) write([text], guild);
      await eventsAt(other, index + 1);
    }
    gate.open();
    await expect.poll(() => textsAt(handler)).toEqual(numbers(0, BACKLOG + 5));
    expect(
      await context.relevo.metric('relevo_gateway_dropped_total', `tenant_id="${bot.name}"`, 'no_tenant'),
    ).toBe(5);
  });

  it('lets a polled checkout pass a full backlog, and confirms nothing that was refused', async ({
    expect,
  }) => {
    const gate = latch();
    const handler = await context.relevo.handler(() => gate.opened);
    const bot = await polledBot(handler);
    const say = (texts: string[]) => texts.map((text) => bot.say({ user, text }).accepted);
    await Promise.all(say(numbers(0, BACKLOG)));
    await backlogIsFull(bot.name);
    const { payload } = bot.say({ user, text: `${BACKLOG}` });
    const pre_checkout_query = {
      id: 'c',
      from: { id: 2 },
      currency: 'XTR',
      total_amount: 1,
      invoice_payload: 'p',
    };
    bot.post({ update_id: payload.update_id + 1, pre_checkout_query });
    await until('the checkout has passed', () => handler.calls.some(({ event }) => event.checkout));
    expect(bot.pendingCount).toBe(2);
    gate.open();
    await expect.poll(() => textsAt(handler).filter(Boolean)).toEqual(numbers(0, BACKLOG + 1));
  });

  it('lets a polled checkout and payment pass a full backlog from behind a whole page', async ({
    expect,
  }) => {
    const gate = latch();
    const handler = await context.relevo.handler(() => gate.opened);
    const bot = await polledBot(handler);
    for (const text of numbers(0, BACKLOG)) bot.say({ user, text });
    await backlogIsFull(bot.name);
    for (const text of numbers(BACKLOG, BACKLOG + 120)) bot.say({ user, text });
    bot.checkout({ user: 2 });
    bot.pay({ user: 2 });
    await expect
      .poll(() => new Set(handler.calls.map(({ event }) => event.type)))
      .toEqual(new Set(['message', 'checkout', 'payment']));
    gate.open();
    await expect.poll(() => textsAt(handler).filter(Boolean)).toEqual(numbers(0, BACKLOG + 120));
  });
});

function polledBot(handler: HandlerServer) {
  return context.relevo.addBot<TelegramBot>('telegram', {
    routes: [{ http: handler.action }],
    simulator: { webhook: undefined },
    bot: { mode: 'polling' },
  });
}

it('spreads shards over replicas, and loses nothing when one is killed, frozen or stopped', async () => {
  const { relevo } = context;
  // With no other bots, each replica's share is of this one.
  await relevo.apply({ tenants: [{ id: 'none' }], bots: [] }, '?prune=true');
  const halted = await gatewayBot({
    gateway: { privilegedIntents: [] },
    bot: { intents: ['guild_members'] },
  });
  const { bot, handler, write, connected } = await gatewayBot({ gateway: { shards: 4, maxConcurrency: 2 } });
  const polledHandler = await relevo.handler(() => undefined);
  const polled = await polledBot(polledHandler);
  const heldBy = (replica: ServiceProcess) => replica.metric('relevo_gateway_shards', 'state=');
  const spread = async () => {
    await expect
      .poll(async () => (await Promise.all(replicas().map(heldBy))).sort((a, b) => a - b))
      .toEqual([2, 3]);
    await connected(4);
  };

  let written = 0;
  async function exchange(options = {}) {
    const texts = numbers(written, (written += 5));
    for (const shard of range(4)) write(texts, guildOfShard(shard));
    for (const text of texts) polled.say({ user, text });
    const byShard = () =>
      range(4).map((shard) =>
        handler.calls
          .filter(({ event }) => event.chat?.guild_id === guildOfShard(shard))
          .map(({ event }) => event.text),
      );
    await expect
      .poll(() => [...byShard(), textsAt(polledHandler)], options)
      .toEqual(range(5).map(() => numbers(0, written)));
  }

  await spread();
  await exchange();
  const polledBy = (replica: ServiceProcess) =>
    replica.metric('relevo_events_received_total', `tenant_id="${polled.name}"`);
  const [first, second] = (await polledBy(replicas()[0])) > 0 ? replicas() : replicas().reverse();

  await first.kill();
  await exchange();
  await first.launch().ready();
  await spread();

  expect(await second.stop()).toBe(0);
  await exchange({ timeout: 5000 });
  await second.launch().ready();
  await spread();
  expect(polled.refused).toEqual([]);

  first.signal('SIGSTOP');
  await exchange();
  first.signal('SIGCONT');
  await exchange();
  await spread();
  await exchange();

  // The frozen replica's last poll may have been cut off, but it cuts off none itself.
  expect(polled.refusedCount).toBeLessThanOrEqual(1);
  expect([bot.gateway.identifyCount, halted.bot.gateway.identifyCount, await gapsOf(bot)]).toEqual([4, 1, 0]);
});
