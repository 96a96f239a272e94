import { describe, expect, it } from 'vitest';
import { deferred, startReceiver, startSimulator, telegramApi } from './support.js';

const SECRET_HEADER = 'x-telegram-bot-api-secret-token';
const labelOf = ({ message, callback_query }) => message?.text ?? callback_query.data;

async function setUp(answer, options = {}) {
  const { sim, advance } = await startSimulator();
  const receiver = await startReceiver(answer);
  const bot = sim.telegram.addBot({ webhook: { url: receiver.url }, retryDelaysMs: [1], ...options });
  const seen = () => receiver.requests.map(({ json }) => labelOf(json));
  return { sim, advance, receiver, bot, seen, api: telegramApi(sim, bot) };
}

describe('the webhook', () => {
  it('carries the secret, and a forgery does not', async () => {
    const { bot, receiver } = await setUp(({ headers }) => ({
      status: headers[SECRET_HEADER] === bot.webhookSecret ? 204 : 401,
    }));
    const delivery = bot.say({ user: 42, text: '/start now', name: 'Ana', language: 'es' });
    expect(await delivery.accepted).toEqual({ ok: true, status: 204, body: '', attempts: 1 });
    expect(receiver.requests[0].json.message).toMatchObject({
      from: { id: 42, first_name: 'Ana', language_code: 'es' },
      chat: { id: 42, type: 'private' },
      entities: [{ type: 'bot_command', offset: 0, length: 6 }],
    });
    await bot.repeat(delivery).accepted;
    expect(receiver.requests[1].raw).toBe(receiver.requests[0].raw);
    expect(await bot.forge(delivery).accepted).toMatchObject({ ok: false, status: 401, attempts: 1 });
  });

  it('retries anything but a 2xx before the next update of that chat', async () => {
    const statuses = [503, 302, 400];
    const { bot, seen } = await setUp((_, index) => ({ status: statuses[index] }));
    const [first, second] = ['a', 'b'].map((text) => bot.say({ user: 1, text }).accepted);
    expect(await first).toMatchObject({ ok: true, attempts: 4 });
    await second;
    expect(seen()).toEqual(['a', 'a', 'a', 'a', 'b']);
  });

  it('lets other chats, and a button of the same chat, overtake a slow update', async () => {
    const slow = deferred();
    const { bot, seen } = await setUp(({ json }) => labelOf(json) === 'slow' && slow.promise);
    bot.say({ user: 1, text: 'slow' });
    const behind = bot.say({ user: 1, text: 'behind' });
    await bot.say({ user: 2, text: 'other' }).accepted;
    await bot.press({ user: 1, value: 'button' }).accepted;
    expect(seen()).not.toContain('behind');
    slow.resolve({});
    expect((await behind.accepted).ok).toBe(true);
  });

  it('stalls behind twice max_connections stuck chats, until their updates expire', async () => {
    const { bot, seen, advance } = await setUp(
      ({ json }) => ({ status: labelOf(json) === 'stuck' ? 500 : 200 }),
      {
        maxConnections: 1,
      },
    );
    const stuck = [1, 2].map((user) => bot.say({ user, text: 'stuck' }));
    advance(1000);
    const healthy = bot.say({ user: 3, text: 'healthy' });
    await expect.poll(() => seen().length).toBeGreaterThan(6);
    expect(seen()).not.toContain('healthy');

    advance(24 * 3_600_000 - 1000);
    expect(await stuck[0].accepted).toMatchObject({ ok: false, status: 500, error: 'The update expired' });
    expect((await healthy.accepted).ok).toBe(true);
  });

  it('obeys Retry-After', async () => {
    const { bot } = await setUp(
      (_, index) => index === 0 && { status: 503, headers: { 'retry-after': '1' } },
    );
    const startedAtMs = performance.now();
    await bot.say({ user: 1, text: 'a' }).accepted;
    expect(performance.now() - startedAtMs).toBeGreaterThan(990);
  });

  it('retries at once, then waits, and tries a new URL without waiting', async () => {
    const { bot, seen, api } = await setUp(() => ({ status: 500 }), { retryDelaysMs: [0, 3_600_000] });
    const { accepted } = bot.say({ user: 1, text: 'a' });
    await expect.poll(seen).toEqual(['a', 'a']);
    expect((await api('getWebhookInfo')).body.result).toMatchObject({
      pending_update_count: 1,
      last_error_message: expect.stringContaining('500'),
    });
    bot.webhookUrl = (await startReceiver()).url;
    expect(await accepted).toMatchObject({ ok: true, attempts: 3 });
  });

  it('posts any bytes, once if asked', async () => {
    const { bot, receiver } = await setUp(() => ({ status: 400 }));
    expect(await bot.post('{"broken', { once: true }).accepted).toMatchObject({ status: 400, attempts: 1 });
    expect(receiver.requests[0].raw).toBe('{"broken');
  });
});

describe('setWebhook', () => {
  it('delivers the backlog, and keeps allowed_updates when it is left out', async () => {
    const { bot, api, receiver, advance } = await setUp(undefined, { webhook: undefined });
    const waiting = bot.say({ user: 1, text: 'a' });
    await api('setWebhook', {
      url: receiver.url,
      secret_token: 's_1',
      allowed_updates: ['message', 'mesage'],
    });
    await waiting.accepted;
    expect(receiver.requests[0].headers[SECRET_HEADER]).toBe('s_1');

    expect((await api('setWebhook', { url: receiver.url })).status).toBe(429);
    advance(1000);
    await api('setWebhook', { url: receiver.url });
    expect((await api('getWebhookInfo')).body.result.allowed_updates).toEqual(['message']);
    expect(await bot.press({ user: 1, value: 'a' }).accepted).toMatchObject({ ok: false, attempts: 0 });
    await bot.say({ user: 1, text: 'b' }).accepted;
    expect(receiver.requests[1].headers).not.toHaveProperty(SECRET_HEADER);
  });

  it.each([
    [{ url: 'http://bot.example.test/hook' }, 'HTTPS'],
    [{ url: 'https://bot.example.test:3000/hook' }, 'ports'],
    [{ secret_token: 'no spaces' }, 'unallowed'],
    [{ secret_token: 'a'.repeat(257) }, 'too long'],
  ])('refuses %j and leaves no webhook', async (fields, wording) => {
    const { bot, api, receiver } = await setUp();
    expect((await api('setWebhook', { url: receiver.url, ...fields })).body.description).toContain(wording);
    expect(bot.webhook).toBeUndefined();
  });
});

describe('getUpdates', () => {
  async function setUpPolling() {
    const context = await setUp(undefined, { webhook: undefined });
    const poll = async (body = {}) => (await context.api('getUpdates', body)).body.result.map(labelOf);
    return { ...context, poll };
  }

  it('repeats updates until an offset confirms them', async () => {
    const { bot, poll } = await setUpPolling();
    const [a, b] = ['a', 'b', 'c'].map((text) => bot.say({ user: 1, text }));
    expect(await poll({ limit: 2 })).toEqual(['a', 'b']);
    expect(await poll({ offset: b.payload.update_id + 1e6 })).toEqual(['a', 'b', 'c']);
    expect(await poll({ offset: b.payload.update_id })).toEqual(['b', 'c']);
    expect(await a.accepted).toMatchObject({ ok: true, attempts: 2 });
    expect(await poll({ offset: -1 })).toEqual(['c']);
  });

  it('hands out a repeat although its id is below the offset', async () => {
    const { bot, poll } = await setUpPolling();
    const delivery = bot.say({ user: 1, text: 'a' });
    const offset = delivery.payload.update_id + 1;
    await poll();
    bot.repeat(delivery);
    expect(await poll({ offset })).toEqual(['a']);
    expect(await poll({ offset })).toEqual([]);
  });

  it('gets past a batch that ends in a repeat', async () => {
    const { bot, poll } = await setUpPolling();
    const [a, b] = ['a', 'b'].map((text) => bot.say({ user: 1, text }));
    bot.repeat(a);
    expect(await poll()).toEqual(['a', 'b', 'a']);
    expect(await poll({ offset: a.payload.update_id + 1 })).toEqual(['b']);
    expect(await poll({ offset: b.payload.update_id + 1 })).toEqual([]);
  });

  it('ends the older of two polls, and wakes the other with an update', async () => {
    const { bot, api } = await setUpPolling();
    const polls = [api('getUpdates', { timeout: 30 }), api('getUpdates', { timeout: 30 })];
    expect((await Promise.race(polls)).body.description).toContain(
      'Conflict: terminated by other getUpdates',
    );
    bot.say({ user: 1, text: 'a' });
    const winner = (await Promise.all(polls)).find(({ status }) => status === 200);
    expect(winner.body.result.map(labelOf)).toEqual(['a']);
  });

  it('conflicts with a webhook until that is deleted', async () => {
    const { bot, api, receiver, poll } = await setUpPolling();
    // The loser of two polls proves that the other one is waiting.
    const polls = [api('getUpdates', { timeout: 30 }), api('getUpdates', { timeout: 30 })];
    await Promise.race(polls);
    await api('setWebhook', { url: receiver.url });
    const descriptions = (await Promise.all(polls)).map(({ body }) => body.description);
    expect(descriptions).toContain('Conflict: terminated by setWebhook request');
    expect(await api('getUpdates')).toMatchObject({ status: 409 });

    await api('deleteWebhook');
    const dropped = bot.say({ user: 1, text: 'a' });
    await api('deleteWebhook', { drop_pending_updates: true });
    expect(await poll()).toEqual([]);
    expect((await dropped.accepted).ok).toBe(false);
  });
});
