import { expect, it } from 'vitest';
import { Suspension } from '../src/sending/suspension.js';

function suspended() {
  let nowMs = 0;
  const suspension = new Suspension('billing_problem', () => nowMs);
  const pass = (ms: number) => (nowMs += ms);
  const probe = () => {
    pass(suspension.admit().reopensInMs ?? 0);
    expect(suspension.admit()).toEqual({ room: 1 });
    suspension.noteStart();
    suspension.noteTaken();
  };
  return { suspension, pass, probe };
}

it('holds twice as long after each probe that fails, up to five minutes', () => {
  const { suspension, probe } = suspended();
  const holdsMs = Array.from({ length: 6 }, () => {
    const { reopensInMs } = suspension.admit();
    probe();
    for (const _ of ['first part', 'second part']) suspension.noteReport('billing_problem');
    return reopensInMs;
  });
  expect(holdsMs).toEqual([30_000, 60_000, 120_000, 240_000, 300_000, 300_000]);
});

it('ends only when a probe was taken and then not failed', () => {
  const { suspension, pass, probe } = suspended();
  // A send that was in flight when the hold began.
  suspension.noteStart();
  suspension.noteTaken();
  pass(600_000);
  expect(suspension.isOver).toBe(false);

  // Typing, on which nothing is reported.
  suspension.noteStart();
  pass(600_000);
  expect(suspension.isOver).toBe(false);

  probe();
  pass(9999);
  suspension.probeNow();
  expect([suspension.isOver, suspension.admit().room]).toEqual([false, 0]);
  pass(1);
  expect(suspension.isOver).toBe(true);
});

it('takes a failure that overtakes the answer to its probe for the verdict', () => {
  const { suspension, pass } = suspended();
  suspension.probeNow();
  suspension.noteStart();
  suspension.noteReport('spam_limit');
  suspension.noteTaken();
  pass(600_000);
  expect([suspension.isOver, suspension.reason]).toEqual([false, 'spam_limit']);
});
