import { expect, it, onTestFinished, vi } from 'vitest';
import { LaneIntake } from '../src/lane-intake.js';

const thread = vi.hoisted(() => ({ state: 'busy' }));
vi.mock('#concurrency', async (original) => ({
  ...(await original()),
  patienceMs: (busy, saturated) => ({ busy, saturated })[thread.state],
}));

const JOBS = [{ parcel: '{}' }, { parcel: '{}' }];

it.for([
  { state: 'busy', shards: 2, waitMs: 4 },
  { state: 'busy', shards: 3, waitMs: 0 },
  { state: 'saturated', shards: 3, waitMs: 30 },
])(
  'stores $shards of three shards together after $waitMs ms when $state',
  async ({ state, shards, waitMs }) => {
    thread.state = state;
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
    vi.spyOn(performance, 'now').mockReturnValue(1000);
    onTestFinished(() => void vi.useRealTimers().restoreAllMocks());
    const sizes = [];
    const intake = new LaneIntake('router', 3, undefined, async (jobs) => {
      sizes.push(jobs.length);
      return jobs.map(() => true);
    });

    const stored = Promise.all(Array.from({ length: shards }, () => intake.enqueue(JOBS)));
    const startedAtMs = Date.now();
    vi.runAllTimers();
    expect(Date.now() - startedAtMs).toBe(waitMs);
    await stored;
    expect(sizes).toEqual([shards * JOBS.length]);
  },
);
