import { describe, expect, it, vi } from 'vitest';
import { ApiError, createClient } from '#sdk';
import { scriptedApi } from './scripted-api.js';

const MESSAGE = { bot_id: 'acme-telegram', chat_id: '42', text: 'hello' };
const ACCEPTED = { status: 202, body: { id: 'm1' } };

describe('a request', () => {
  it('has its parameters, body, query and token in their places', async () => {
    const { api, requests } = await scriptedApi([{ body: { version: 2 } }]);
    const report = await api.bots.attachGuild('a/b', '7', { tenant_id: 'acme' }, { query: { move: true } });
    expect(report).toEqual({ version: 2 });
    expect(requests).toMatchObject([
      {
        line: 'PUT /v1/bots/a%2Fb/guilds/7?move=true',
        headers: { authorization: 'Bearer key', 'content-type': 'application/json' },
        body: { tenant_id: 'acme' },
      },
    ]);
  });

  it.each([undefined, '', '..'])('is not sent with the id %j, which would name another route', async (id) => {
    const { api, requests } = await scriptedApi([{ status: 204 }]);
    await expect(api.bots.detachGuild('acme', id)).rejects.toThrow('guild_id is missing');
    expect(requests).toEqual([]);
  });

  it('throws a refusal with its problems, and does not repeat it', async () => {
    const errors = [{ path: ['text'], message: 'is required' }];
    const { api, requests } = await scriptedApi([
      { status: 400, body: { detail: 'text: is required', errors } },
    ]);
    const error = await api.messages.send(MESSAGE).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ApiError);
    expect(error).toMatchObject({ status: 400, message: 'text: is required (HTTP 400)', errors });
    expect(requests).toHaveLength(1);
  });

  it('follows no redirect', async () => {
    const { api, requests } = await scriptedApi([{ status: 307, headers: { location: '/elsewhere' } }]);
    await expect(api.messages.get('m1')).rejects.toMatchObject({ status: 307 });
    expect(requests).toHaveLength(1);
  });

  it('ends when its signal aborts', async () => {
    const { api, requests } = await scriptedApi(['hang']);
    const stop = new AbortController();
    const asked = api.messages.get('m1', { signal: stop.signal });
    await expect.poll(() => requests.length).toBe(1);
    stop.abort(new Error('enough'));
    await expect(asked).rejects.toThrow('enough');
  });
});

describe('retries', () => {
  it('repeat a send under one key, and give the next send another', async () => {
    const { api, requests } = await scriptedApi(['drop', { status: 503 }, ACCEPTED]);
    expect(await api.messages.send(MESSAGE)).toEqual({ id: 'm1' });
    await api.messages.send(MESSAGE);
    await api.messages.send(MESSAGE, { idempotencyKey: 'order-17' });
    const [first, ...rest] = requests.map(({ headers }) => headers['idempotency-key']);
    expect(rest).toEqual([first, first, expect.not.stringContaining(first), 'order-17']);
  });

  it.each(['drop', { status: 503 }])('leave alone a write with no key after %j', async (step) => {
    const { api, requests } = await scriptedApi([step, ACCEPTED]);
    await expect(api.keys.create({}, { idempotencyKey: 'unread' })).rejects.toThrow(/carried out|503/);
    expect(requests).toHaveLength(1);
  });

  it('repeat any request after a 429, no sooner than it says', async () => {
    const { api } = await scriptedApi([{ status: 429, headers: { 'retry-after': '1' } }, ACCEPTED]);
    const startedMs = performance.now();
    expect(await api.keys.create({})).toEqual({ id: 'm1' });
    expect(performance.now() - startedMs).toBeGreaterThan(1000);
  });

  it('leave a long wait to the caller', async () => {
    const { api } = await scriptedApi([{ status: 429, headers: { 'retry-after': '3600' } }]);
    await expect(api.messages.send(MESSAGE)).rejects.toMatchObject({ retryAfterSeconds: 3600 });
  });

  it('come to an end', async () => {
    const counted = vi.fn(fetch);
    const { api } = await scriptedApi(['hang'], { retries: 1, timeoutMs: 500, fetch: counted });
    await expect(api.messages.get('m1')).rejects.toThrow('got no answer within 500 ms');
    expect(counted).toHaveBeenCalledTimes(2);
  });
});

describe('a list', () => {
  const PAGES = [{ body: { data: [1, 2], next_cursor: 'b' } }, { body: { data: [3], next_cursor: null } }];

  it('is one page when awaited', async () => {
    const { api, requests } = await scriptedApi(PAGES);
    expect(await api.bots.list()).toEqual(PAGES[0].body);
    expect(requests).toHaveLength(1);
  });

  it('is every item when iterated, with its filter kept', async () => {
    const { api, requests } = await scriptedApi(PAGES);
    const items = [];
    for await (const item of api.bots.list({ tenant_id: 'acme', limit: undefined })) items.push(item);
    expect(items).toEqual([1, 2, 3]);
    expect(requests.map(({ line }) => line)).toEqual([
      'GET /v1/bots?tenant_id=acme',
      'GET /v1/bots?tenant_id=acme&cursor=b',
    ]);
  });
});

it.each([
  [{ url: undefined, token: 'key' }, '"url"'],
  [{ url: 'http://user:secret@127.0.0.1', token: 'key' }, '"url"'],
  [{ url: 'http://127.0.0.1', token: undefined }, '"token"'],
  [{ url: 'http://127.0.0.1', token: 'two\nlines' }, '"token"'],
])('refuses to make a client of %j', (options, cause) => expect(() => createClient(options)).toThrow(cause));
