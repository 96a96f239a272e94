import { expect, it, onTestFinished, vi } from 'vitest';
import { Acknowledger } from '../src/acknowledger.js';

const thread = vi.hoisted(() => ({ busyness: 0 }));
vi.mock('#concurrency', () => ({ patienceMs: (maxMs) => maxMs * thread.busyness }));

function start(busyness) {
  thread.busyness = busyness;
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const ack = vi.fn();
  return { ack, acknowledger: new Acknowledger({ ack }, 4) };
}

it('acknowledges each batch at once on an idle thread', () => {
  const { ack, acknowledger } = start(0);
  acknowledger.add(['a', 'b']);
  expect(ack.mock.calls).toEqual([['b', true]]);
});

it('acknowledges several batches together on a busy thread, 250 ms after the first', () => {
  const { ack, acknowledger } = start(1);
  for (const [first, second] of ['ab', 'cd']) {
    ack.mockClear();
    acknowledger.add([first]);
    vi.advanceTimersByTime(249);
    acknowledger.add([second]);
    expect(ack).not.toHaveBeenCalled();
    vi.advanceTimersByTime(1);
    expect(ack.mock.calls).toEqual([[second, true]]);
  }
});

it('does not wait once it holds its most, and counts afresh', () => {
  const { ack, acknowledger } = start(1);
  for (const message of 'abcdefg') acknowledger.add([message]);
  expect(ack.mock.calls).toEqual([['d', true]]);
});

it('acknowledges nothing twice, which would close the channel', () => {
  const { ack, acknowledger } = start(1);
  acknowledger.add(['a']);
  acknowledger.flush();
  acknowledger.flush();
  vi.runAllTimers();
  expect(ack.mock.calls).toEqual([['a', true]]);
});

it('survives a channel that closed meanwhile', () => {
  const { ack, acknowledger } = start(1);
  ack.mockImplementation(() => {
    throw new Error('Channel closed');
  });
  acknowledger.add(['a']);
  expect(() => vi.runAllTimers()).not.toThrow();
  expect(ack).toHaveBeenCalledOnce();
});
