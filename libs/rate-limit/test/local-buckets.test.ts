import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LocalBuckets } from '../src/local-buckets.js';
import { shareOf } from '../src/rate-limiter.js';
import { behavesAsBuckets } from './buckets-suite.js';
import { between, MINUTE, obeys, pace, take, windowOf } from './support.js';

describe('LocalBuckets', () => {
  behavesAsBuckets((clockMs) => new LocalBuckets(clockMs));
});

describe('replicas that each keep to their share', () => {
  const SPAN_MS = 200 * MINUTE;

  /** The times of all sends, when every replica has a backlog from the same instant. */
  function sendsOf(rule, replicas) {
    let nowMs = 0;
    const buckets = new LocalBuckets(() => nowMs);
    const timesMs = [];
    while (nowMs < SPAN_MS) {
      const [{ verdict, waitMs }] = buckets.apply([shareOf(take({ shared: [rule] }), replicas)]);
      if (verdict === 'granted') timesMs.push(...Array(replicas).fill(nowMs));
      else nowMs += Math.ceil(waitMs);
    }
    return timesMs;
  }

  it('together stay within a window that has a send for each', () => {
    const property = fc.property(
      between(1, 6),
      between(0, 20),
      between(30, 60),
      (replicas, spare, minutes) => {
        const rule = windowOf('bot', replicas + spare, minutes);
        const sends = sendsOf(rule, replicas);
        expect(obeys(rule, sends)).toBe(true);
        expect(sends.filter((atMs) => atMs < rule.windowMs).length).toBeGreaterThan(rule.limit - replicas);
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it('together keep the average of a window too small to divide', () => {
    const property = fc.property(between(1, 4), between(1, 4), between(10, 60), (limit, extra, minutes) => {
      const rule = windowOf('group', limit, minutes);
      const replicas = limit + extra;
      expect(sendsOf(rule, replicas).length).toBeLessThan((SPAN_MS / rule.windowMs) * limit + replicas);
    });
    fc.assert(property, { seed: 2 });
  });

  it('together keep a pace, though one send of each may fall at the same time', () => {
    const property = fc.property(between(1, 6), between(2, 6), between(1, 12), (replicas, minutes, burst) => {
      const sends = sendsOf(pace('bot', minutes, burst), replicas);
      expect(obeys(pace('bot', minutes, Math.max(burst, replicas)), sends)).toBe(true);
      expect(sends.length).toBeGreaterThanOrEqual(SPAN_MS / (minutes * MINUTE));
    });
    fc.assert(property, { seed: 3 });
  });
});
