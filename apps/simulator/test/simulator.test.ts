import { describe, expect, it } from 'vitest';
import { RecentMap } from '../src/core/recent-map.js';
import { deferred, startReceiver, startSimulator, statusesOf, telegramApi } from './support.js';

async function setUp(options = {}) {
  const { sim } = await startSimulator(options);
  const bot = sim.telegram.addBot({ limits: false });
  return { sim, bot, send: (chat_id, text) => telegramApi(sim, bot)('sendMessage', { chat_id, text }) };
}

describe('the record', () => {
  it('keeps the latest recordMax sends, and counts them all', async () => {
    const { bot, send } = await setUp({ recordMax: 3 });
    await statusesOf(10, (index) => send(1 + (index % 2), `${index}`));
    expect(bot.sent.map(({ text }) => text)).toEqual(['7', '8', '9']);
    expect(bot.sentTo(2).map(({ sequence }) => sequence)).toEqual([8, 10]);
    expect(bot.sentCount).toBe(10);
  });

  it('tells listeners until they unsubscribe, even when it keeps nothing', async () => {
    const { bot, send } = await setUp({ recordMax: 0 });
    const heard = [];
    const unsubscribe = bot.onSent(({ text }) => heard.push(text));
    await send(1, 'a');
    unsubscribe();
    await send(1, 'b');
    expect([heard, bot.sent, bot.sentTo(1)]).toEqual([['a'], [], []]);
  });

  it('forgets the keys that went unused longest', () => {
    const map = new RecentMap(3);
    map.set('busy', 1);
    map.set('idle', 1);
    for (let key = 0; key < 10; key++) map.set(`${key}`, map.get('busy'));
    expect([map.get('busy'), map.get('idle')]).toEqual([1, undefined]);
  });
});

describe('the server', () => {
  it('records on arrival and delays only the answer', async () => {
    const { sim, bot, send } = await setUp({ now: undefined });
    sim.latencyMs = 100;
    await send(1, 'a');
    expect(performance.now() - bot.sent[0].arrivedAtMs).toBeGreaterThan(90);
  });

  it('refuses a body over 1 MiB', async () => {
    const { send } = await setUp();
    expect(await send(1, 'a'.repeat(2 ** 20))).toMatchObject({ status: 413, body: { error_code: 413 } });
  });

  it('refuses options that it could only ignore', async () => {
    const { sim, bot } = await setUp();
    expect(() => sim.telegram.addBot({ limits: { per_second: 5 } })).toThrow('no limit "per_second"');
    expect(() => sim.discord.addBot({ limits: { perSecond: 0 } })).toThrow('whole number');
    expect(() => sim.telegram.addBot({ token: bot.token })).toThrow('already has this token');
    expect(() => sim.whatsapp.addApp({ name: bot.name })).toThrow('already a bot named');
  });
});

describe('webhooks', () => {
  it('asks a function for the URL of each attempt', async () => {
    const { sim } = await setUp();
    const urls = [(await startReceiver(() => ({ status: 503 }))).url, (await startReceiver()).url];
    const app = sim.whatsapp.addApp({ webhookUrl: () => urls.shift(), retryDelaysMs: [0] });
    expect(await app.say({ user: 1, text: 'a' }).accepted).toMatchObject({ ok: true, attempts: 2 });
  });

  it('settles rather than rejects when the URL or the payload is unusable', async () => {
    const { sim } = await setUp();
    const bot = sim.discord.addBot();
    expect(await bot.ping().accepted).toMatchObject({ ok: false, status: 0, error: 'No webhook URL is set' });
    bot.webhookUrl = () => {
      throw new Error('No replica is up');
    };
    expect((await bot.ping().accepted).error).toBe('No replica is up');
    expect((await bot.post({ id: 1n }).accepted).error).toContain('BigInt');
  });

  it('gives up everything pending when it stops', async () => {
    const { sim, bot: polled } = await setUp();
    const silent = await startReceiver(() => deferred().promise);
    const failing = await startReceiver(() => ({ status: 500 }));
    const bots = [
      polled,
      sim.telegram.addBot({ webhook: { url: silent.url } }),
      sim.discord.addBot({ webhookUrl: silent.url }),
      sim.whatsapp.addApp({ webhookUrl: failing.url, retryDelaysMs: [60_000] }),
    ];
    const sayToAll = () => bots.map((bot) => bot.say({ user: 1, text: 'a' }).accepted);
    const before = sayToAll();
    await expect.poll(() => silent.requests.length + failing.requests.length).toBe(3);
    await sim.stop();
    for (const answer of await Promise.all([...before, ...sayToAll()])) {
      expect(answer).toMatchObject({ ok: false, error: 'The simulator stopped' });
    }
    expect(bots.map(({ pendingCount }) => pendingCount)).toEqual([0, 0, 0, 0]);
  });
});
