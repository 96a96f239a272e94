import { Readable } from 'node:stream';
import { describe, expect, it, vi } from 'vitest';
import { PROXY_LIMITS } from '#contracts';
import { RateLimiter } from '#rate-limit';
import { Refusal } from '#service';
import { latch } from '../../../test/support/latch.js';
import { Bodies } from '../src/proxy/bodies/bodies.js';
import { apologyOf } from '../src/proxy/front-door.js';
import { laneWaitMs } from '../src/proxy/turns/forecast.js';
import { HeldCall } from '../src/proxy/turns/held-call.js';
import { CALLER_GONE } from '../src/proxy/turns/mailbox.js';

const MIB = 1024 * 1024;

describe('the wait in a lane', () => {
  const noRedis = { client: { defineCommand: () => undefined }, attempt: async () => undefined };
  const pace = { kind: 'pace', key: 'pace', intervalMs: 6000, burst: 3 };
  const window = { kind: 'window', key: 'window', windowMs: 60_000, limit: 3 };

  it.each([
    [pace, 0, 2, 0],
    [pace, 0, 4, 12],
    [pace, 2, 0, 0],
    [pace, 2, 4, 24],
    [window, 0, 2, 0],
    [window, 0, 3, 60],
    [window, 2, 0, 0],
    [window, 2, 1, 60],
    [window, 2, 4, 120],
  ])('under %j, after %i sends and with %i ahead, is %i s', async (rule, sent, ahead, seconds) => {
    const limiter = new RateLimiter(noRedis, () => 1);
    for (let n = 0; n < sent; n++)
      await limiter.apply({ op: 'take', ticket: `${n}`, own: [rule], shared: [], horizonMs: 0 });

    // Asking takes nothing, so the answer stays.
    for (let asked = 0; asked < 4; asked++)
      expect(Math.ceil((await laneWaitMs(limiter, [rule], ahead, 0)) / 1000)).toBe(seconds);
  });

  it('begins when a pause ends', async () => {
    const limiter = new RateLimiter(noRedis, () => 1);
    await limiter.apply({ op: 'pause', key: 'pause', delayMs: 30_000 });
    const waitMs = await laneWaitMs(limiter, [{ kind: 'pause', key: 'pause' }, pace], 4, 0);
    expect(Math.ceil(waitMs / 1000)).toBe(42);
  });
});

describe('a held call', () => {
  function hold(outcome) {
    const exchange = vi.fn(async () => ({ answer: 'answer', outcome }));
    const { signal } = new AbortController();
    return { exchange, call: new HeldCall({ exchange, isReplayable: true, waitMs: 10_000, signal }) };
  }

  it('is made once, however many turns it is offered', async () => {
    const { call, exchange } = hold({ kind: 'sent' });
    await Promise.all([call.take('a', Infinity), call.take('a', 0), call.take('b', Infinity)]);
    expect(await call.take('c', Infinity)).toEqual({ outcome: { kind: 'sent' } });
    expect([await call.ended, exchange.mock.calls.length]).toEqual(['answer', 1]);
  });

  it('is not made on an offer that has lapsed, or ever after', async () => {
    const { call, exchange } = hold({ kind: 'sent' });
    expect(await call.take('a', Date.now() - 1)).toBe(CALLER_GONE);
    expect(await call.take('b', Infinity)).toBe(CALLER_GONE);
    expect([await call.ended, exchange.mock.calls.length]).toEqual([undefined, 0]);
  });

  it('frees its place when its caller gets the 429', async () => {
    const { call } = hold({ kind: 'throttled', delayMs: 60_000 });
    expect((await call.take('a', Infinity)).outcome.isFinal).toBe(true);
    expect(await call.ended).toBe('answer');
  });
});

describe('bodies', () => {
  const megabyte = Buffer.alloc(MIB, ' ');
  function requestOf(mebibytes, headers = { 'content-type': 'application/json' }) {
    const { open: end, opened: served } = latch();
    const incoming = Object.assign(Readable.from(Array.from({ length: mebibytes }, () => megabyte)), {
      headers: { 'content-length': `${mebibytes * MIB}`, ...headers },
      socket: {},
    });
    return { incoming, signal: AbortSignal.abort(), served, end };
  }

  it("are held up to a tenant's share, which an answer frees and a caller's leaving does not", async () => {
    const bodies = new Bodies();
    const held = Array.from({ length: PROXY_LIMITS.heldBytesPerTenant / MIB / 4 }, () => requestOf(4));
    for (const request of held) await bodies.read(request, 'acme');

    await expect(bodies.read(requestOf(1), 'acme')).rejects.toMatchObject({ kind: 'too_many' });
    const other = requestOf(1);
    await expect(bodies.read(other, 'globex')).resolves.toBeDefined();
    for (const request of [other, held[0]]) request.end();
    await held[0].served;
    await expect(bodies.read(requestOf(4), 'acme')).resolves.toBeDefined();
  });

  const multipart = { 'content-type': 'multipart/form-data; boundary=cut' };
  it.each([
    [
      'declares too much',
      1,
      { ...multipart, 'content-length': `${PROXY_LIMITS.uploadBytes + 1}` },
      'is over',
    ],
    ['does not name its chat', 65, multipart, 'must name its chat'],
  ])('refuse an upload that %s', async (_, mebibytes, headers, words) => {
    await expect(new Bodies().read(requestOf(mebibytes, headers), 'acme')).rejects.toMatchObject({
      kind: 'too_large',
      message: expect.stringContaining(words),
    });
  });
});

it("gives every 429 a wait, and one that a client's timer can hold", () => {
  expect(apologyOf(new Refusal('too_many', 'full')).retryAfterMs).toBe(10_000);
  expect(apologyOf(Refusal.tooMany('quota', 31 * 86_400_000)).retryAfterMs).toBeLessThan(2 ** 31);
});
