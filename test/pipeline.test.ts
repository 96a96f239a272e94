import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ECHO, range, textsTo } from './support/bots.js';
import { withRedis } from './support/clean-slate.js';
import { useInstallation } from './support/fixture.js';
import { SEPARATE_PROCESSES } from './support/installation.js';

const context = useInstallation(SEPARATE_PROCESSES);

/** Calls `act` at a steady rate. The pauses shape the load; they wait for nothing. */
async function atRate(perSecond: number, count: number, act: (index: number) => void) {
  const startedAtMs = performance.now();
  for (const index of range(count)) {
    const aheadMs = startedAtMs + (index * 1000) / perSecond - performance.now();
    if (aheadMs > 0) await sleep(aheadMs);
    act(index);
  }
}

describe.each(['telegram', 'discord', 'whatsapp'] as const)('on %s', (channel) => {
  const user = '15550001';
  const routes = [
    { when: { command: 'echo' }, reply: { text: 'echo {{command.args}}' } },
    {
      when: { command: 'menu' },
      reply: { text: 'Pick one', buttons: [[{ label: 'Tea', value: 'drink:tea' }]] },
    },
    { when: { button: 'drink:*' }, reply: { text: 'You picked {{button.value}}' } },
  ];

  it('answers a signed webhook once, however often it is repeated, and refuses a forged one', async () => {
    const { relevo } = context;
    const bot = await relevo.addBot(channel, { routes, limited: true });

    const first = bot.say({ user, text: '/echo ¡hola! 👋' });
    expect(await first.accepted).toMatchObject({ ok: true, status: 200, attempts: 1 });
    await expect.poll(() => textsTo(bot, user)).toEqual(['echo ¡hola! 👋']);

    expect(await bot.repeat(first).accepted).toMatchObject({ status: 200 });
    // With the fast filter gone, the router's inbox must catch the repeat by itself.
    await withRedis(relevo.urls.redis, async (redis) => redis.del(await redis.keys('relevo:seen:*')));
    expect(await bot.repeat(first).accepted).toMatchObject({ status: 200 });
    expect(await bot.forge({ user, text: '/echo forged' }).accepted).toMatchObject({ status: 401 });

    // The conversation is in order, so a second reply to any of those would come before this one.
    await bot.say({ user, text: '/echo last' }).accepted;
    await expect.poll(() => textsTo(bot, user)).toEqual(['echo ¡hola! 👋', 'echo last']);
    expect(bot.throttledCount).toBe(0);
  });

  it('shows buttons and routes a press', async () => {
    const bot = await context.relevo.addBot(channel, { routes });
    await bot.say({ user, text: '/menu' }).accepted;
    await expect.poll(() => bot.sent[0]?.buttons).toEqual([[{ label: 'Tea', value: 'drink:tea' }]]);
    await bot.press({ user, value: 'drink:tea' }).accepted;
    await expect.poll(() => textsTo(bot, user)).toEqual(['Pick one', 'You picked drink:tea']);
  });
});

it('answers 50 messages from one shared group in order, without holding up other chats', async () => {
  // Ten times Telegram's rate for a group, on both sides, or the fiftieth reply would take over two minutes.
  const bot = await context.relevo.addBot('telegram', {
    bot: { group_conversations: 'shared', limits: { per_chat_per_second: 5, per_group_per_minute: 200 } },
    simulator: { limits: { perChatPerSecond: 5, perGroupPerMinute: 200 } },
  });
  const group = -1001234567890;
  const deliveries: Promise<unknown>[] = [];
  await atRate(50 / 3, 50, (index) =>
    deliveries.push(bot.say({ user: 100 + (index % 7), group, text: `${index}` }).accepted),
  );
  expect(await Promise.all(deliveries)).toEqual(
    range(50).map(() => expect.objectContaining({ status: 200, attempts: 1 })),
  );

  await Promise.all(range(5).map((index) => bot.say({ user: 900 + index, text: 'private' }).accepted));
  await expect.poll(() => bot.sentTo(group).length).toBe(50);

  expect(textsTo(bot, group)).toEqual(range(50).map((index) => `echo ${index}`));
  const othersAt = range(5).map((index) => bot.sentTo(900 + index)[0].sequence);
  expect(Math.max(...othersAt)).toBeLessThan(bot.sentTo(group)[40].sequence);
  expect(bot.throttledCount).toBe(0);
});

it('sends a backlog of 900 replies at 95% or more of 30 a second, with no 429', async () => {
  const { relevo } = context;
  const bot = await relevo.addBot('telegram', { limited: true });
  relevo.simulator.latencyMs = 80;
  onTestFinished(() => void (relevo.simulator.latencyMs = 0));

  await Promise.all(
    range(900).map((index) => bot.say({ user: 1000 + (index % 300), text: `${index}` }).accepted),
  );
  await expect.poll(() => bot.sentCount, { timeout: 90_000, interval: 250 }).toBe(900);

  const seconds = (bot.sent[899].arrivedAtMs - bot.sent[0].arrivedAtMs) / 1000;
  expect(bot.refused).toEqual([]);
  expect(899 / seconds).toBeGreaterThanOrEqual(0.95 * 30);
  for (const sender of relevo.hosting('outbound-sender')) {
    expect(
      await sender.metric('relevo_messages_total', `tenant_id="${bot.name}"`),
      'both replicas sent',
    ).toBeGreaterThan(0);
  }
});

it('loses, repeats and reorders none of 500 messages a second for 20 s', async () => {
  const [chats, total] = [250, 10_000];
  const bot = await context.relevo.addBot('telegram', { routes: [ECHO] });
  await atRate(500, total, (index) =>
    bot.say({ user: 1 + (index % chats), text: `${Math.floor(index / chats)}` }),
  );
  await expect.poll(() => bot.sentCount, { timeout: 90_000 }).toBeGreaterThanOrEqual(total);

  const expected = range(total / chats).map((round) => `echo ${round}`);
  for (const chat of range(chats)) expect(textsTo(bot, 1 + chat)).toEqual(expected);
});

it('follows a message through the logs of three services by one trace id', async () => {
  const { relevo } = context;
  const handler = await relevo.handler(() => ({ replies: [{ text: 'traced' }] }));
  const bot = await relevo.addBot('telegram', { routes: [{ http: handler.action }] });
  await bot.say({ user: 1, text: 'hi' }).accepted;
  await expect.poll(() => bot.sentCount).toBe(1);

  const { trace_id } = handler.calls[0].event;
  expect(handler.calls[0].headers.traceparent).toMatch(new RegExp(`^00-${trace_id}-[0-9a-f]{16}-0[01]$`));
  const traced = () =>
    relevo.processes.flatMap(({ logs }) => logs).filter((line) => line.trace_id === trace_id);
  await expect
    .poll(() =>
      traced()
        .map(({ service }) => service)
        .sort((a, b) => a.localeCompare(b)),
    )
    .toEqual(['ingest-telegram', 'outbound-sender', 'router']);
  expect(traced().map(({ tenant_id }) => tenant_id)).toEqual([bot.name, bot.name, bot.name]);
});

it('stops each service cleanly on SIGTERM', async () => {
  const codes = await Promise.all(context.relevo.processes.map((process) => process.stop()));
  expect(codes).toEqual(SEPARATE_PROCESSES.map(() => 0));
  expect(
    context.relevo.processes.flatMap(({ logs }) => logs).filter(({ level }) => level === 'error'),
  ).toEqual([]);
});
