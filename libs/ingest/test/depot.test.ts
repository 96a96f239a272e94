import { expect, it, onTestFinished, vi } from 'vitest';
import { UnavailableError } from '#concurrency';
import { LIMITS, MIB } from '#contracts';
import { range } from '../../../test/support/bots.js';
import { Depot } from '../src/depot.js';

/** A depot on a saturated thread, which has just sent a batch. It notes the size of each later one. */
async function startSaturated() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 60_000);
  vi.spyOn(performance, 'eventLoopUtilization').mockReturnValue({ idle: 0, active: 1, utilization: 1 });
  onTestFinished(() => void vi.useRealTimers().restoreAllMocks());
  const sizes = [];
  const depot = new Depot(
    { publisher: { available: true, publish: (_exchange, _shard, parcels) => sizes.push(parcels.length) } },
    { rowOf: (id) => ({ id, lane: id, parcel: '{}' }) },
    { waitingAmong: () => new Set() },
    { seen: () => [], remember: () => undefined },
  );
  const store = (count) => depot.store(range(count));
  await store(2);
  sizes.length = 0;
  return { store, sizes };
}

it.for([1, 100, 150])(
  'holds a batch back while it is busy, until %i more events make it 150',
  async (last) => {
    const { store, sizes } = await startSaturated();
    const first = store(150 - last);
    expect(vi.getTimerCount()).toBe(last < 150 ? 1 : 0);

    const rest = store(last);
    expect(vi.getTimerCount()).toBe(0);
    await Promise.all([first, rest]);
    expect(sizes).toEqual([150]);
  },
);

it('keeps an event behind a repeat that another replica spooled between the two looks', async () => {
  const [published, spooled, waiting] = [[], [], new Set()];
  const depot = new Depot(
    { publisher: { available: true, publish: (_exchange, _shard, parcels) => published.push(...parcels) } },
    { rowOf: (id) => ({ id, lane: 'chat', parcel: id }) },
    {
      waitingAmong: () => new Set(waiting),
      add: async (rows) => void spooled.push(...rows.map(({ id }) => id)),
    },
    {
      async seen() {
        await Promise.resolve();
        waiting.add('chat');
        return [true, false];
      },
      remember: () => undefined,
    },
  );

  expect(await depot.store(['first', 'second'])).toEqual(['repeated', 'stored']);
  expect({ published, spooled }).toEqual({ published: [], spooled: ['second'] });
});

it('keeps what the first look at the spool found, though the second fails', async () => {
  const [published, spooled, looks] = [[], [], [new Set(['chat']), new Set()]];
  const depot = new Depot(
    { publisher: { available: true, publish: (_exchange, _shard, parcels) => published.push(...parcels) } },
    { rowOf: (id) => ({ id, lane: 'chat', parcel: id }) },
    {
      waitingAmong: () => looks.shift(),
      add: async (rows) => void spooled.push(...rows.map(({ id }) => id)),
    },
    { seen: () => [true, false], remember: () => undefined },
  );

  await depot.store(['first', 'second']);
  expect({ published, spooled, looks }).toEqual({ published: [], spooled: ['second'], looks: [] });
});

it('takes no more events while 64 MiB wait to be stored', async () => {
  const parcel = 'x'.repeat(2 ** 20);
  const depot = new Depot(
    { publisher: { available: true, publish: () => undefined } },
    { rowOf: (id) => ({ id, lane: id, parcel }) },
    { waitingAmong: () => new Set() },
    { seen: () => [], remember: () => undefined },
  );
  const waiting = depot.store(range(64));
  await expect(depot.store(['refused'])).rejects.toThrow(UnavailableError);
  expect(await depot.store([])).toEqual([]);
  await waiting;
  expect(await depot.store(['taken'])).toEqual(['stored']);
});

it('refuses a body whose events come to too much, before it has written them all', async () => {
  const parcel = 'x'.repeat(MIB);
  const rowOf = vi.fn(() => ({ parcel }));
  await expect(new Depot({}, { rowOf }, {}, {}).store(range(2000))).rejects.toMatchObject({
    kind: 'too_large',
  });
  expect(rowOf).toHaveBeenCalledTimes(LIMITS.eventsOfBodyBytes / MIB + 1);
});
