import { expect, it, onTestFinished, vi } from 'vitest';
import { FairSlots, UnavailableError } from '#concurrency';

/** Work is named by its holder's letter and a number, and runs until it is ended. */
function slotsOf(bounds) {
  const slots = new FairSlots<string>(bounds);
  const ends = new Map<string, (error?: Error) => void>();
  const outcomes = new Map<string, Promise<unknown>>();
  const work = (name: string) =>
    new Promise((resolve, reject) => ends.set(name, (error) => (error ? reject(error) : resolve(name))));
  const settle = () => new Promise(setImmediate);
  return {
    outcomes,
    started: () => [...ends.keys()].join(' '),
    ask: (names: string) => {
      for (const name of names.split(' '))
        outcomes.set(
          name,
          slots.run(name[0], () => work(name)).catch((error) => error),
        );
      return settle();
    },
    end: async (name: string, error?: Error) => {
      ends.get(name)(error);
      await outcomes.get(name);
      await settle();
    },
  };
}

it('gives one holder at most half, and the next half of the rest', async () => {
  const { ask, started } = slotsOf({ size: 8 });
  await ask('a1 a2 a3 a4 a5 a6 b1 b2 b3 c1 c2 d1 e1');
  expect(started()).toBe('a1 a2 a3 a4 b1 b2 c1 d1');
});

it('takes turns between those who wait, each in its own order, and frees the slot of work that fails', async () => {
  const { ask, end, started } = slotsOf({ size: 1 });
  await ask('a1 a2 a3 a4 b1 b2');
  for (const name of ['a1', 'a2', 'b1', 'a3', 'b2']) await end(name, new Error('no'));
  expect(started()).toBe('a1 a2 b1 a3 b2 a4');
});

it('keeps each holder to its own most', async () => {
  const { ask, end, started } = slotsOf({ eachMax: 1 });
  await ask('a1 a2 b1');
  expect(started()).toBe('a1 b1');
  await end('a1');
  await ask('a3');
  expect(started()).toBe('a1 b1 a2');
});

it('refuses what has waited too long, which then takes no slot', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const { ask, end, started, outcomes } = slotsOf({ size: 1, patience: { ms: 100, complaint: 'busy' } });
  await ask('a1 b1');
  vi.advanceTimersByTime(100);
  expect(await outcomes.get('b1')).toEqual(new UnavailableError('busy'));
  await end('a1');
  await ask('c1');
  expect(started()).toBe('a1 c1');
});
