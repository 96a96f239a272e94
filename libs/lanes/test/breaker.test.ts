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
  it('is open exactly when enough lanes have had a first failure since the last sign of life', () => {
    const failure = fc.record({ lane: fc.nat(LANES_TO_OPEN + 2), isJobsFirst: fc.boolean() });
    const events = fc.array(fc.option(failure, { nil: 'answer', freq: 20 }), { maxLength: 60, size: 'max' });
    const property = fc.property(events, (history) => {
      const { breaker } = createBreaker();
      const lanes = new Set();
      for (const event of history) {
        if (event === 'answer') {
          breaker.close();
          lanes.clear();
        } else {
          breaker.noteFailure(String(event.lane), 'http_500', event.isJobsFirst);
          if (event.isJobsFirst) lanes.add(event.lane);
        }
        expect(breaker.isOpen).toBe(lanes.size >= LANES_TO_OPEN);
        expect(breaker.admit(0).room).toBe(breaker.isOpen ? 0 : Infinity);
      }
    });
    fc.assert(property, { seed: 1 });
  });

  it('lets one probe through at a time', () => {
    const { breaker, clock } = createBreaker();
    breaker.open('unreachable');
    clock.nowMs += breaker.admit(0).reopensInMs;
    expect([breaker.admit(0).room, breaker.admit(1).room]).toEqual([1, 0]);
  });

  it.each([
    [undefined, [500, 1000, 2000, 2000, 2000]],
    [5000, [500, 1000, 2000, 4000, 5000]],
  ])('with a ceiling of %s ms, probes after %j, however many jobs fail together', (ceilingMs, expected) => {
    const { breaker, clock } = createBreaker();
    const intervals = expected.map(() => {
      for (let job = 0; job < 3; job += 1) breaker.open('unreachable', ceilingMs);
      const { reopensInMs } = breaker.admit(0);
      clock.nowMs += reopensInMs;
      return reopensInMs;
    });
    expect(intervals).toEqual(expected);
  });

  it('probes at once when asked to, but stays open', () => {
    const { breaker } = createBreaker();
    breaker.open('unreachable');
    breaker.probeNow();
    expect(breaker.admit(0)).toEqual({ room: 1 });
  });

  it('reports changes, and not repeats', () => {
    const { breaker, changes } = createBreaker();
    breaker.close();
    for (const reason of ['unreachable', 'unreachable', 'timeout']) breaker.open(reason);
    breaker.close();
    expect(changes).toEqual(['unreachable', 'timeout', undefined]);
  });
});
