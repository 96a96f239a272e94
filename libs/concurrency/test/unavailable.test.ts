import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { messageOf, UnavailableError, within } from '#concurrency';

describe('within', () => {
  beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
  afterEach(() => void vi.useRealTimers());

  it('passes on a result or a failure, and leaves no timer', async () => {
    await expect(within(100, 'Redis', Promise.resolve(7))).resolves.toBe(7);
    await expect(within(100, 'Redis', Promise.reject(new RangeError('no')))).rejects.toThrow(RangeError);
    await new Promise(setImmediate);
    expect(vi.getTimerCount()).toBe(0);
  });

  it('gives up in time, naming what did not answer', async () => {
    const waiting = within(100, 'Redis', new Promise(() => undefined));
    vi.advanceTimersByTime(100);
    await expect(waiting).rejects.toEqual(new UnavailableError('Redis did not answer within 100 ms'));
  });

  it('prefers an answer read in the same turn as the deadline', async () => {
    let answer;
    const waiting = within(100, 'Redis', new Promise((resolve) => (answer = resolve)));
    vi.advanceTimersByTime(100);
    answer('just in time');
    await expect(waiting).resolves.toBe('just in time');
  });
});

describe('messageOf', () => {
  it.each([
    [new Error('plain'), 'plain'],
    [
      new AggregateError([new Error('first address'), new Error('second address')]),
      'first address; second address',
    ],
    ['text', 'text'],
  ])('finds the words in %o', (error, message) => {
    expect(messageOf(error)).toBe(message);
  });
});
