import { describe, it } from 'vitest';
import type { DiscordBot } from '../apps/simulator/src/index.js';
import { credentialsOf, NO_LIMITS, range, textsTo } from './support/bots.js';
import { useInstallation } from './support/fixture.js';
import { Respond } from './support/handler-server.js';
import { ONE_PROCESS } from './support/installation.js';

const context = useInstallation(ONE_PROCESS, () => ({ RELEVO_WORKERS: '200' }));

const echo = ({ text }: { text?: string }) => ({ replies: [{ text: `echo ${text}` }] });
const retry = { attempts: 3, initial_delay_ms: 100, max_delay_ms: 100 };

function retriesOf(tenantId: string) {
  return context.relevo.metric('relevo_events_handled_total', `tenant_id="${tenantId}"`, 'outcome="retry"');
}

function openBreakersOf(tenantId: string) {
  return context.relevo.metric('relevo_breaker_open', `tenant_id="${tenantId}"`);
}

describe.concurrent("a handler's breaker", () => {
  it('holds events, using no attempt, while nothing listens, and lets them flow in order after', async ({
    expect,
  }) => {
    const handler = await context.relevo.handler(echo);
    const bot = await context.relevo.addBot('telegram', {
      routes: [{ http: handler.action, retry: { attempts: 1 } }],
    });
    await handler.stop();
    for (const text of ['a', 'b']) await bot.say({ user: 1, text }).accepted;
    await expect.poll(() => retriesOf(bot.name)).toBeGreaterThanOrEqual(3);
    await expect.poll(() => openBreakersOf(bot.name)).toBe(1);

    await handler.listen();
    await expect.poll(() => textsTo(bot, 1)).toEqual(['echo a', 'echo b']);
    expect(handler.calls.map(({ event }) => event.attempt)).toEqual([1, 1]);
    await expect.poll(() => openBreakersOf(bot.name)).toBe(0);
  });

  it('opens when every conversation fails, and then only probes', async ({ expect }) => {
    const handler = await context.relevo.handler(() => new Respond(503));
    const bot = await context.relevo.addBot('telegram', {
      routes: [
        {
          http: handler.action,
          concurrency: 4,
          retry: { ...retry, initial_delay_ms: 2000, max_delay_ms: 2000 },
        },
      ],
    });
    await Promise.all(range(100).map((user) => bot.say({ user: user + 1, text: 'hi' }).accepted));
    await expect.poll(() => openBreakersOf(bot.name)).toBe(1);
    const callsAtOpening = handler.calls.length;
    await expect.poll(() => handler.calls.length).toBeGreaterThan(callsAtOpening + 1);
    expect(handler.calls.length).toBeLessThan(25);

    handler.logic = echo;
    await expect.poll(() => bot.sentCount).toBe(100);
    expect(handler.calls.filter(({ event }) => event.attempt > 2)).toEqual([]);
  });

  it('stays closed for a poison event, which becomes a dead letter and frees its conversation', async ({
    expect,
  }) => {
    const handler = await context.relevo.handler((event) =>
      event.text === 'poison' ? new Respond(500) : echo(event),
    );
    const bot = await context.relevo.addBot('telegram', {
      routes: [{ http: handler.action, retry: { ...retry, attempts: 7 } }],
    });
    for (const text of ['poison', 'next']) await bot.say({ user: 1, text }).accepted;
    expect(await context.relevo.deadLetters(bot)).toMatchObject([
      { reason: 'handler_http_500', attempts: 7 },
    ]);
    await expect.poll(() => textsTo(bot, 1)).toEqual(['echo next']);
  });

  it('gives up on an event that has waited past max_wait_ms', async ({ expect }) => {
    const handler = await context.relevo.handler(echo);
    const bot = await context.relevo.addBot('telegram', {
      routes: [{ http: handler.action, retry: { max_wait_ms: 1500 } }],
    });
    await handler.stop();
    await bot.say({ user: 1, text: 'hi' }).accepted;
    const [letter] = await context.relevo.deadLetters(bot);
    expect(letter).toMatchObject({
      reason: 'handler_unreachable',
      detail: expect.stringContaining('still down after 1500 ms'),
    });
    expect(Date.parse(letter.created_at) - Date.parse(letter.payload.received_at)).toBeGreaterThanOrEqual(
      1500,
    );
  });
});

describe.concurrent("a bot's breaker", () => {
  it('gives up on old messages without showing a revoked token for each', async ({ expect }) => {
    const { relevo } = context;
    const bot = await relevo.addBot('telegram');
    bot.revokeToken();
    await relevo.send(bot, { chat_id: '1', text: 'first' });
    await expect.poll(() => openBreakersOf(bot.name)).toBe(1);
    await Promise.all(range(60).map((index) => relevo.send(bot, { chat_id: `${index + 2}`, text: 'old' })));

    const { refusedCount } = bot;
    const changed = { ...credentialsOf(bot), tenant: bot.name, limits: NO_LIMITS, retry: { max_wait_ms: 0 } };
    await relevo.apply({ bots: [changed] });
    const letters = await relevo.deadLetters(bot, 61);
    expect(new Set(letters.map(({ reason }) => reason)).size).toBe(1);
    expect(bot.refusedCount - refusedCount).toBeLessThan(20);
  });

  it.for(['telegram', 'discord', 'whatsapp'] as const)(
    'suspends a %s bot whose token is revoked, and keeps its messages',
    async (channel, { expect }) => {
      const { relevo } = context;
      const window = channel === 'whatsapp' ? 'ignore' : undefined;
      const bot = await relevo.addBot(channel, { bot: { window, retry: { attempts: 1 } } });
      bot.revokeToken();
      await relevo.send(bot, { chat_id: '15550001', text: 'first' });
      await expect.poll(() => openBreakersOf(bot.name)).toBe(1);
      for (const index of range(30))
        await relevo.send(bot, { chat_id: `${15550001 + (index % 10)}`, text: `${index}` });
      await expect.poll(() => bot.refusedCount).toBeGreaterThanOrEqual(3);
      expect(bot.refusedCount).toBeLessThan(10);

      bot.restoreToken();
      await relevo.apply({ bots: [{ ...credentialsOf(bot), tenant: bot.name, window, limits: NO_LIMITS }] });
      await expect.poll(() => bot.sentCount).toBe(31);
      expect(textsTo(bot, '15550001')).toEqual(['first', '0', '10', '20']);
    },
  );
});

describe('fairness', () => {
  it("leaves workers for others when a tenant's handler hangs on all that it may take", async ({
    expect,
  }) => {
    const { relevo } = context;
    const hanging = await relevo.handler(() => new Promise(() => undefined));
    const hog = await relevo.addBot('telegram', { routes: [{ http: hanging.action, concurrency: 1000 }] });
    const quiet = await relevo.addBot('telegram');
    await Promise.all(range(300).map((user) => hog.say({ user: user + 1, text: 'hi' }).accepted));
    await expect.poll(() => hanging.running).toBe(100);

    await quiet.say({ user: 1, text: 'hi' }).accepted;
    await expect.poll(() => textsTo(quiet, 1)).toEqual(['echo hi']);
    expect(hanging.runningMax).toBe(100);
  });

  it('lets tenants take turns at the limit of a bot that they share', async ({ expect }) => {
    const { relevo } = context;
    const bot = relevo.simulate<DiscordBot>('discord', { limits: { perSecond: 20 } });
    for (const index of range(400)) bot.addChannel(1000 + index, 1);
    bot.addChannel(5, 2);
    await relevo.apply({
      tenants: [{ id: 'flooding' }, { id: 'quiet' }],
      bots: [
        {
          ...credentialsOf(bot),
          tenant: 'flooding',
          guilds: { '1': 'flooding', '2': 'quiet' },
          limits: { per_second: 20 },
        },
      ],
    });
    await Promise.all(
      range(400).map((index) =>
        relevo.send(bot, { tenant_id: 'flooding', chat_id: `${1000 + index}`, text: 'flood' }),
      ),
    );
    await relevo.send(bot, { tenant_id: 'quiet', chat_id: '5', text: 'hello' });
    const sentBefore = bot.sequence;

    await expect.poll(() => bot.sentTo(5).length).toBe(1);
    expect(sentBefore).toBeLessThan(300);
    // Only those that had booked a slot already go first.
    expect(bot.sentTo(5)[0].sequence - sentBefore).toBeLessThanOrEqual(10);
  });
});
