import { afterEach, expect, it, vi } from 'vitest';
import { patienceMs } from '#concurrency';

afterEach(() => void vi.restoreAllMocks());

let nowMs = performance.now();

/** Returns a function that lets time pass at a utilization, and then asks. */
function clock(...waitsMs) {
  vi.spyOn(performance, 'now').mockImplementation(() => nowMs);
  return (ms, utilization) => {
    nowMs += ms;
    vi.spyOn(performance, 'eventLoopUtilization').mockReturnValue({ idle: 0, active: 0, utilization });
    return patienceMs(...waitsMs);
  };
}

it('has none while the thread has time to spare, all when it is busy, and none again after a rest', () => {
  const after = clock(20);
  expect([after(5000, 0.25), after(250, 0.9), after(5000, 0.9), after(10, 0), after(5000, 0.4)]).toEqual([
    0, 12, 20, 20, 10,
  ]);
  expect(after(5000, 0.01)).toBe(0);
});

it('has more only while the thread is saturated', () => {
  const after = clock(20, 60);
  expect([after(5000, 0.6), after(200, 1)]).toEqual([20, 20]);
  expect([0.75, 0.85, 0.95, 0.6, 0.1].map((utilization) => after(5000, utilization))).toEqual([
    20, 40, 60, 20, 0,
  ]);
});
