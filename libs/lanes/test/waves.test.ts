import { expect, it, vi } from 'vitest';
import { Waves } from '../src/waves.js';

const thread = vi.hoisted(() => ({ busyness: 0 }));
vi.mock('#concurrency', () => ({ patienceMs: (maxMs) => maxMs * thread.busyness }));

const FRESH = { ageMs: 0, ranMs: 100, company: 100 };

it.each([
  ['a busy thread holds all but the last of the jobs that began together', 1, [15, 15, 0]],
  ['an idle thread holds none', 0, [0, 0, 0]],
])('%s', (_name, busyness, waitsMs) => {
  thread.busyness = busyness;
  const waves = new Waves();
  expect(waitsMs.map(() => waves.join()).map((wave) => wave.leave(FRESH))).toEqual(waitsMs);
});

it('holds no job for one that began at another time, which may run for minutes', async () => {
  thread.busyness = 1;
  const waves = new Waves();
  waves.join();
  await Promise.resolve();
  expect(waves.join().leave(FRESH)).toBe(0);
});

it.each([
  ['a fifth of its run', { ageMs: 1000, ranMs: 100, company: 8 }, 20],
  ['50 ms at most', { ageMs: 1000, ranMs: 60_000, company: 8 }, 50],
  ['no time if few others run', { ageMs: 1000, ranMs: 100, company: 7 }, 0],
  ['no time if it had hardly waited', { ageMs: 999, ranMs: 100, company: 8 }, 0],
])('holds a job out of a backlog for %s', (_name, job, waitMs) => {
  expect(new Waves().join().leave(job)).toBe(waitMs);
});
