import { expect, it, onTestFinished, vi } from 'vitest';
import { Vacuum } from '#database';

const ENOUGH_ROWS = 4000;

/** On a clock that the test moves. Each vacuum takes `tookMs`. */
function vacuumTaking(tookMs) {
  vi.useFakeTimers({ toFake: ['performance', 'setTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const run = vi.fn(() => new Promise((resolve) => setTimeout(resolve, tookMs)));
  const vacuum = new Vacuum({ run }, 'router.lanes');
  return async (afterMs, deadRows = ENOUGH_ROWS) => {
    await vi.advanceTimersByTimeAsync(afterMs);
    vacuum.noteDeadRows(deadRows);
    return run.mock.calls.length;
  };
}

it('begins once enough rows have died, and not again while it runs', async () => {
  const runsAfter = vacuumTaking(100);
  expect([await runsAfter(0, ENOUGH_ROWS - 1), await runsAfter(0, 1), await runsAfter(99)]).toEqual([
    0, 1, 1,
  ]);
});

it.for([
  { tookMs: 100, restMs: 1900 },
  { tookMs: 4000, restMs: 30_000 },
])('rests for $restMs ms after one that took $tookMs', async ({ tookMs, restMs }) => {
  const runsAfter = vacuumTaking(tookMs);
  expect([await runsAfter(0), await runsAfter(tookMs + restMs - 1), await runsAfter(1)]).toEqual([1, 1, 2]);
});
