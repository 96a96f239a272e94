import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Outbox } from '#outbox';

const thread = vi.hoisted(() => ({ busyness: 0 }));
vi.mock('#concurrency', async (original) => ({
  ...(await original()),
  patienceMs: (maxMs) => maxMs * thread.busyness,
}));

it.for([
  { busyness: 0, restMs: 100 },
  { busyness: 1, restMs: 300 },
])('rests $restMs ms after relaying results at a busyness of $busyness', async ({ busyness, restMs }) => {
  thread.busyness = busyness;
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const run = {
    shard: 0,
    rows: 1,
    positions: '{1}',
    exchange: 'relevo.results',
    queueShard: 0,
    parcels: '{}',
  };
  const publishedAtMs = [];
  const outbox = new Outbox(
    { run: async ({ text }) => (text.includes('relay_outbox') && publishedAtMs.length < 2 ? [run] : []) },
    { publisher: { available: true, onAvailable: vi.fn(), publish: () => publishedAtMs.push(Date.now()) } },
    'service',
  );
  outbox.onApplicationBootstrap();
  onTestFinished(() => outbox.onApplicationShutdown());

  await nextTurn();
  await vi.advanceTimersToNextTimerAsync();
  await nextTurn();
  expect(publishedAtMs.map((atMs) => atMs - publishedAtMs[0])).toEqual([0, restMs]);
});
