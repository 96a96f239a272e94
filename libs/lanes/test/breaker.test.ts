import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Breaker, LANES_TO_OPEN } from '../src/breaker.js';

function createBreaker() {
  const clock = { nowMs: 0 };
  const changes = [];
  const breaker = new Breaker(
    (reason) => changes.push(reason),
    () => clock.nowMs,
  );
  return { breaker, clock, changes };
}

describe('Breaker', () => {
  it('goes stale while it is given no job to probe with', () => {
    const { breaker, clock } = createBreaker();
    breaker.noteOutage('refused');
    clock.nowMs = 10_000;
    expect(breaker.isStale).toBe(false);
    clock.nowMs = 20_000;
    expect(breaker.isStale).toBe(true);
    breaker.noteStart();
    clock.nowMs = 600_000;
    expect(breaker.isStale).toBe(false);
    clock.nowMs = 640_000;
    expect(breaker.isStale).toBe(true);
  });

  it('is open exactly when enough lanes have begun to fail since the last sign of life', () => {
    const events = fc.array(fc.option(fc.nat(LANES_TO_OPEN + 4), { nil: 'answer', freq: 20 }), {
      maxLength: 60,
      size: 'max',
    });
    const property = fc.property(events, (history) => {
      const { breaker, clock } = createBreaker();
      const failingSince = new Map();
      let begunSinceLife = 0;
      for (const event of history) {
        clock.nowMs += 1;
        if (event === 'answer') {
          breaker.noteAlive();
          begunSinceLife = 0;
        } else {
          breaker.noteFailure(String(event), 'http_500', failingSince.get(event));
          if (!failingSince.has(event)) {
            failingSince.set(event, clock.nowMs);
            begunSinceLife += 1;
          }
        }
        expect(breaker.isOpen).toBe(begunSinceLife >= LANES_TO_OPEN);
      }
    });
    fc.assert(property, { seed: 1 });
  });

  it('opens for jobs that first failed on another replica', () => {
    const { breaker, clock } = createBreaker();
    breaker.noteAlive();
    clock.nowMs = 2000;
    for (let lane = 0; lane < LANES_TO_OPEN; lane += 1) breaker.noteFailure(`${lane}`, 'http_503', 1000);
    expect(breaker.isOpen).toBe(true);
  });

  it.each([
    [undefined, [500, 1000, 2000, 2000, 2000]],
    [5000, [500, 1000, 2000, 4000, 5000]],
  ])(
    'with a ceiling of %s ms, probes singly after %j, however many jobs fail together',
    (ceilingMs, expected) => {
      const { breaker, clock } = createBreaker();
      const intervals = expected.map(() => {
        for (let job = 0; job < 3; job += 1) breaker.noteOutage('unreachable', ceilingMs);
        const { reopensInMs } = breaker.admit();
        clock.nowMs += reopensInMs;
        expect(breaker.admit()).toEqual({ room: 1 });
        breaker.noteStart();
        return reopensInMs;
      });
      expect(intervals).toEqual(expected);
    },
  );

  it('probes at once when asked to, but stays open', () => {
    const { breaker } = createBreaker();
    breaker.noteOutage('unreachable');
    breaker.probeNow();
    expect(breaker.admit()).toEqual({ room: 1 });
  });

  it('reports changes, and not repeats', () => {
    const { breaker, changes } = createBreaker();
    breaker.noteAlive();
    for (const reason of ['unreachable', 'unreachable', 'timeout']) breaker.noteOutage(reason);
    breaker.noteAlive();
    expect(changes).toEqual(['unreachable', 'timeout', undefined]);
  });
});
