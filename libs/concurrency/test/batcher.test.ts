import fc from 'fast-check';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Batcher } from '#concurrency';

describe('Batcher', () => {
  it('flushes what was added in one turn together, and answers each caller', async () => {
    const batches = [];
    const batcher = new Batcher(async (items) => {
      batches.push(items);
      return items.map((item) => item * 10);
    });
    expect(await Promise.all([1, 2, 3].map((item) => batcher.add(item)))).toEqual([10, 20, 30]);
    expect(batches).toEqual([[1, 2, 3]]);
  });

  it('lets patient items wait for one another, until the first runs out of patience or a hasty one comes', async () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const batches = [];
    const batcher = new Batcher(async (items) => void batches.push(items));
    void batcher.add('a', 50);
    void batcher.add('b', 20);
    await vi.advanceTimersByTimeAsync(19);
    expect(batches).toEqual([]);
    await vi.advanceTimersByTimeAsync(5);
    void batcher.add('c', 50);
    await vi.advanceTimersByTimeAsync(5);
    void batcher.add('d');
    await vi.advanceTimersByTimeAsync(1);
    expect(batches).toEqual([
      ['a', 'b'],
      ['c', 'd'],
    ]);
    expect(vi.getTimerCount()).toBe(0);
  });

  it('fails the callers of a failed flush, and no others', async () => {
    const batcher = new Batcher(
      async (items) => {
        if (items.includes('bad')) throw new Error('refused');
        return items;
      },
      { sizeMax: 2 },
    );
    const results = await Promise.allSettled(['a', 'bad', 'c'].map((item) => batcher.add(item)));
    expect(results.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'fulfilled']);
    expect(await batcher.add('d')).toBe('d');
  });

  it('flushes every item once, in order, a bounded batch at a time', async () => {
    const turns = fc.integer({ min: 0, max: 3 });
    const property = fc.asyncProperty(
      fc.array(turns, { maxLength: 30, size: 'max' }),
      turns,
      fc.integer({ min: 1, max: 5 }),
      async (gaps, flushTurns, sizeMax) => {
        const flushed = [];
        let flushing = 0;
        const batcher = new Batcher(
          async (items) => {
            expect(++flushing).toBe(1);
            expect(items.length).toBeLessThanOrEqual(sizeMax);
            for (let turn = 0; turn < flushTurns; turn += 1) await nextTurn();
            flushed.push(...items);
            flushing -= 1;
          },
          { sizeMax },
        );

        const added = [];
        for (const [item, gap] of gaps.entries()) {
          added.push(batcher.add(item));
          for (let turn = 0; turn < gap; turn += 1) await nextTurn();
        }
        await Promise.all(added);
        expect(flushed).toEqual([...gaps.keys()]);
      },
    );
    await fc.assert(property, { seed: 1 });
  });
});
