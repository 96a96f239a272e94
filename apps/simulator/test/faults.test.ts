import { describe, expect, it } from 'vitest';
import { discordApi, startSimulator, statusesOf, telegramApi, whatsAppApi } from './support.js';

const platforms = {
  telegram(sim) {
    const bot = sim.telegram.addBot({ limits: false });
    return {
      bot,
      send: (chat_id, text, options) => telegramApi(sim, bot)('sendMessage', { chat_id, text }, options),
    };
  },
  discord(sim) {
    const bot = sim.discord.addBot({ limits: false });
    return {
      bot,
      send: (chat, content, options) =>
        discordApi(sim, bot)(`/channels/${chat}/messages`, { content }, options),
    };
  },
  whatsapp(sim) {
    const bot = sim.whatsapp.addApp({ limits: false });
    return {
      bot,
      send: (chat, body, options) =>
        whatsAppApi(sim, bot.numbers[0])({ to: `+${chat}`, text: { body } }, options),
    };
  },
};

describe.each([
  ['telegram', { status: 429, body: { parameters: { retry_after: 7 } } }],
  ['discord', { status: 429, body: { retry_after: 7, global: false } }],
  ['whatsapp', { status: 400, body: { error: { code: 131056 } } }],
])('faults on %s', (channel, throttled) => {
  async function setUp(options = {}) {
    const { sim, advance } = await startSimulator(options);
    const { bot, send } = platforms[channel](sim);
    return { advance, bot, send, texts: () => bot.sent.map(({ text }) => text) };
  }

  it('throttles a chat for the whole wait', async () => {
    const { bot, send, advance, texts } = await setUp();
    bot.inject({ fault: { kind: 'throttle', retryAfterSeconds: 7 } });
    expect(await send(1, 'first')).toMatchObject(throttled);
    advance(6999);
    await send(1, 'early');
    await send(2, 'elsewhere');
    advance(1);
    await send(1, 'on time');
    expect(texts()).toEqual(['elsewhere', 'on time']);
    expect(bot.throttledCount).toBe(2);
  });

  it('throttles the whole bot until the faults are cleared', async () => {
    const { bot, send, texts } = await setUp();
    bot.inject({ fault: { kind: 'throttle', retryAfterSeconds: 7, global: true } });
    await send(1, 'a');
    await send(2, 'b');
    bot.clearFaults();
    await send(2, 'c');
    expect(texts()).toEqual(['c']);
  });

  it('strikes only matching sends, so many times', async () => {
    const { bot, send } = await setUp();
    bot.inject({
      fault: { kind: 'server_error', status: 502 },
      times: 2,
      chat: 1,
      when: (text) => text === 'x',
    });
    expect([(await send(2, 'x')).status, (await send(1, 'y')).status]).toEqual([200, 200]);
    expect(await statusesOf(3, () => send(1, 'x'))).toEqual([502, 502, 200]);
  });

  it('gives a refusal as written', async () => {
    const { bot, send } = await setUp();
    bot.inject({ fault: { kind: 'refusal', status: 403, body: '<html>' } });
    expect(await send(1, 'a')).toMatchObject({ status: 403, body: '<html>' });
    expect(bot.refused).toMatchObject([{ status: 403, chat: '1', throttled: false }]);
  });

  it('drops the connection before or after recording', async () => {
    const { bot, send, texts } = await setUp();
    bot.inject({ fault: { kind: 'drop' } });
    bot.inject({ fault: { kind: 'answer_lost' } });
    await expect(send(1, 'dropped')).rejects.toThrow('fetch failed');
    await expect(send(1, 'arrived')).rejects.toThrow('fetch failed');
    expect(texts()).toEqual(['arrived']);
  });

  it('hangs until the client gives up', async () => {
    const { bot, send, texts } = await setUp();
    bot.inject({ fault: { kind: 'hang', recorded: true } });
    const client = new AbortController();
    const hanging = send(1, 'a', { signal: client.signal });
    await expect.poll(texts).toEqual(['a']);
    await send(1, 'b');
    client.abort();
    await expect(hanging).rejects.toThrow('aborted');
  });

  it('refuses a revoked token until it is restored', async () => {
    const { bot, send } = await setUp();
    bot.revokeToken();
    expect((await send(1, 'a')).status).toBe(401);
    bot.restoreToken();
    expect((await send(1, 'a')).status).toBe(200);
    expect(bot.refused).toMatchObject([{ status: 401, chat: '1' }]);
  });

  it('replays chance from the seed', async () => {
    const run = async () => {
      const { bot, send } = await setUp({ seed: 7 });
      bot.inject({ fault: { kind: 'server_error' }, times: Infinity, chance: 0.5 });
      return statusesOf(12, () => send(1, 'a'));
    };
    const statuses = await run();
    expect(new Set(statuses)).toEqual(new Set([200, 500]));
    expect(await run()).toEqual(statuses);
  });
});
