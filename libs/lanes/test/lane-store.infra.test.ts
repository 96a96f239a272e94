import { describe, expect, it } from 'vitest';
import { statement } from '#database';
import { createLanes, HOUR_MS, labelOf, LINE, newJob, range } from './support.js';

const lanesOf = (count, line) => range(count).map((index) => newJob(`lane ${index}`, `job ${index}`, line));

describe('under contention', () => {
  it('strands no job that arrives just as its lane is deleted or released', async () => {
    const { store, claim, finishing, written } = await createLanes();
    const race = async (gate, depth) => {
      const enqueue = (number) => store.enqueue([newJob(gate, `${gate} ${number}`, { gate })]);
      for (const number of range(depth)) await enqueue(number);
      for (const number of range(100)) {
        const claims = await claim(1, { gate });
        expect(claims.map(labelOf)).toEqual([`${gate} ${number}`]);
        const rivals = [() => store.settle([finishing(claims[0])]), () => enqueue(number + depth)];
        await Promise.all((number % 2 ? rivals : rivals.toReversed()).map((start) => start()));
      }
    };
    await Promise.all([race('deleted', 1), race('also deleted', 1), race('released', 2)]);
    expect(await written()).toHaveLength(300);
  });

  it('accepts each job once, without deadlock, from overlapping batches in opposite orders', async () => {
    const { store } = await createLanes();
    for (const round of range(10)) {
      const batchOf = (name) =>
        range(100).map((index) => newJob(`lane ${index}`, `${name} ${round} ${index}`));
      const [repeated, other] = [batchOf('repeated'), batchOf('other')];
      const batches = [repeated, repeated.toReversed(), other.toReversed(), repeated];
      const fresh = await Promise.all(batches.map((batch) => store.enqueue(batch)));
      expect(fresh.flat().filter(({ isNew }) => isNew)).toHaveLength(200);
    }
  });

  it('gives a lane to only one of several claimants', async () => {
    const { store, claim } = await createLanes();
    await store.enqueue(lanesOf(400));
    const claims = (await Promise.all(range(40).map(() => claim(10)))).flat();
    expect(claims).toHaveLength(400);
    expect(new Set(claims.map(labelOf)).size).toBe(400);
  });
});

describe('a batch that meets rows already there', () => {
  it('stores the new jobs among repeats, each once and in their order', async () => {
    const { store, sql, schema, jobCount } = await createLanes();
    const [known, first, second] = ['known', 'first', 'second'].map((label) => newJob('lane', label));
    await store.enqueue([known]);
    const results = await store.enqueue([first, known, second, first]);
    const inbox = await sql(`SELECT id FROM ${schema}.inbox ORDER BY accepted_at`);
    expect(results.map(({ isNew }) => isNew)).toEqual([true, false, true, false]);
    expect([inbox.map(({ id }) => id), await jobCount()]).toEqual([[known.id, first.id, second.id], 3]);
  });

  it('replaces an ending that outlived its inbox row, and records none for a lost lease', async () => {
    const { store, sql, schema, claim, finishing } = await createLanes();
    const jobs = lanesOf(3);
    await sql(
      `INSERT INTO ${schema}.endings (id, replay, tenant_id, ending) VALUES ('${jobs[0].id}', 0, 'acme', 'old')`,
    );
    await store.enqueue(jobs);
    const settlements = (await claim(3)).map((claimed) => ({
      ...finishing(claimed),
      ending: { id: JSON.parse(claimed.parcel).id, replay: 0, tenantId: 'acme', json: labelOf(claimed) },
      ...(labelOf(claimed) === 'job 2' && { fence: '0' }),
    }));
    await store.settle(settlements);
    const endings = await sql(`SELECT ending FROM ${schema}.endings ORDER BY ending`);
    expect(endings.map(({ ending }) => ending)).toEqual(['job 0', 'job 1']);
  });
});

describe('a fence that a failover gave out again', () => {
  it("lets one lane's outcome neither finish nor renew another lane", async () => {
    const { store, claim, finishing, written, jobCount } = await createLanes();
    await store.enqueue(lanesOf(2));
    const [one, other] = await claim(2);
    const stale = [
      { ...one, fence: other.fence },
      { ...other, fence: '0' },
    ];
    expect(await store.renew(stale)).toEqual([false, false]);
    const { settled } = await store.settle(stale.map((lease) => finishing(lease)));
    expect([settled, await written(), await jobCount()]).toEqual([
      [{ kind: 'lost' }, { kind: 'lost' }],
      [],
      2,
    ]);
  });
});

it('tells the leases of a batch apart, in any order and beside stale fences of the same lanes', async () => {
  const { store, claim, finishing, written } = await createLanes();
  await store.enqueue(lanesOf(12));
  const claims = await claim(12);
  const staleOf = (lease, by) => ({ ...lease, fence: `${Number(lease.fence) + by}` });
  const [lost, held] = [claims.slice(0, 3), claims.slice(3).toReversed()];
  const stale = [...lost.map((lease) => staleOf(lease, -1000)), ...held.map((lease) => staleOf(lease, 1000))];
  const leases = [...stale, ...held];
  const wasHeld = leases.map((lease) => held.includes(lease));

  expect(await store.renew(leases)).toEqual(wasHeld);
  const { settled } = await store.settle(leases.map((lease) => finishing(lease)));
  expect(settled.map(({ kind }) => kind === 'emptied')).toEqual(wasHeld);
  expect(new Set(await written())).toEqual(new Set(held.map(labelOf)));
});

describe('a gate with a concurrency', () => {
  it('keeps simultaneous bids and claims within it', async () => {
    const { store, claim, finishing } = await createLanes();
    await store.enqueue(lanesOf(60));
    const bid = async (name) => {
      const jobs = range(2).map((index) => newJob(`${name} ${index}`, `${name} ${index}`));
      const results = await store.enqueue(jobs, [{ concurrency: 3 }, { concurrency: 3 }]);
      return jobs.map((job, index) => ({ ...job, ...results[index] })).filter(({ fence }) => fence);
    };
    for (const round of range(20)) {
      const rivals = range(6).map((rival) =>
        rival % 2 ? claim(2, { concurrency: 3 }) : bid(`${round} ${rival}`),
      );
      const leases = (await Promise.all(rivals)).flat();
      expect(leases).toHaveLength(3);
      await store.settle(leases.map((leased) => finishing(leased)));
    }
  });

  it('tells whoever frees a place that lanes are waiting', async () => {
    const { store, claim, finishing } = await createLanes();
    await store.enqueue(lanesOf(2));
    const settleOne = async () => (await store.settle([finishing((await claim(1))[0])], [LINE])).remaining;
    expect(await settleOne()).toEqual([{ line: LINE, dueInMs: expect.toSatisfy((ms) => ms <= 0) }]);
    expect(await settleOne()).toEqual([]);
  });
});

describe('a claim', () => {
  it('takes the lanes that have waited longest, so a busy lane goes to the back', async () => {
    const { store, claim, finishing } = await createLanes();
    await store.enqueue([newJob('busy', 'busy 1'), newJob('busy', 'busy 2')]);
    await store.enqueue([newJob('quiet', 'quiet')]);
    const order = [];
    for (const _ of range(3)) {
      const [claimed] = await claim(1);
      order.push(labelOf(claimed));
      await store.settle([finishing(claimed)]);
    }
    expect(order).toEqual(['busy 1', 'quiet', 'busy 2']);
  });

  it('says when a waiting lane is due, which a new job does not bring forward', async () => {
    const { store, claim, finishing } = await createLanes();
    await store.enqueue([newJob('lane', 'first'), newJob('lane', 'second')]);
    const [claimed] = await claim(1);
    await store.settle([{ ...finishing(claimed), delayMs: 5 * HOUR_MS }]);
    await store.enqueue([newJob('lane', 'third')]);

    const { jobs, remaining } = await store.claim([{ ...LINE, wanted: 1 }]);
    expect(jobs).toEqual([]);
    expect(remaining.map(({ dueInMs }) => Math.round(dueInMs / HOUR_MS))).toEqual([5]);
  });

  it("leaves another tenant's lanes at the same gate", async () => {
    const { store, claim } = await createLanes();
    await store.enqueue([newJob('theirs', 'theirs', { tenantId: 'other' }), newJob('ours', 'ours')]);
    expect((await claim(5)).map(labelOf)).toEqual(['ours']);
  });

  it('takes large parcels a few at a time, and small ones of any line regardless', async () => {
    const { store } = await createLanes();
    const padded = (job) => ({ ...job, parcel: job.parcel + ' '.repeat(3_000_000) });
    await store.enqueue([...lanesOf(5).map(padded), newJob('small', 'small', { tenantId: 'other' })]);
    const requests = [LINE, { ...LINE, tenantId: 'other' }].map((line) => ({ ...line, wanted: 10 }));
    const tenantsClaimed = async () => (await store.claim(requests)).jobs.map(({ line }) => line.tenantId);
    expect([await tenantsClaimed(), await tenantsClaimed(), await tenantsClaimed()]).toEqual([
      ['acme', 'acme', 'other'],
      ['acme', 'acme'],
      ['acme'],
    ]);
  });

  it('reads about as many pages with 30,000 jobs waiting as with 500', async () => {
    // One connection, so that the plans made for small tables are the ones used on large ones.
    const { database, store, storeOn } = await createLanes({ connectionsMax: 1 });
    let pages;
    const explaining = storeOn({
      async run({ text }, values) {
        const [row] = await database.run(
          statement(`EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) ${text}`),
          values,
        );
        const [{ Plan: plan }] = row['QUERY PLAN'];
        pages = plan['Shared Hit Blocks'] + plan['Shared Read Blocks'];
        return [];
      },
    });
    const pagesOfClaim = async () => {
      const samples = [];
      for (const _ of range(5)) {
        await explaining.claim([{ ...LINE, wanted: 1, concurrency: 100 }]);
        samples.push(pages);
      }
      return samples.toSorted((a, b) => a - b)[2];
    };

    await store.enqueue(lanesOf(500));
    const few = await pagesOfClaim();
    // A third of the jobs deepen the lanes that are next to be claimed, and the rest make new lanes.
    for (const batch of range(15)) {
      const laneOf = (index) => (batch % 3 === 0 ? `lane ${index % 500}` : `lane ${batch} ${index}`);
      await store.enqueue(range(2000).map((index) => newJob(laneOf(index), `job ${batch} ${index}`)));
    }
    // The margin is for indexes that have grown a level.
    expect(await pagesOfClaim()).toBeLessThan(few * 1.5);
  });
});
