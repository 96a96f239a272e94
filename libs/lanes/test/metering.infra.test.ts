import { describe, expect, it, vi } from 'vitest';
import { deriveId } from '#contracts';
import { createLanes, finished, labelOf, latch, LINE, newJob, range } from './support.js';

const counted = (lane, label, toll = {}) => newJob(lane, label, { countedIn: 'telegram', ...toll });

async function createMeteredLanes() {
  const lanes = await createLanes();
  const { store, sql, schema } = lanes;
  return {
    ...lanes,
    /** Returns, for each job, the quota that it is over or else whether it is new. */
    offer: async (jobs, limits) => {
      const limited = jobs.map(({ overQuota }, index) => ({ n: index + 1, overQuota, ...limits }));
      return (await store.enqueue(jobs, [], limited)).map(({ over, isNew }) => over ?? isNew);
    },
    usage: () =>
      sql(`
        SELECT sum(admitted)::int AS admitted, sum(refused)::int AS refused FROM ${schema}.usage
        GROUP BY tenant_id ORDER BY tenant_id`),
  };
}

describe('a quota', () => {
  it('admits exactly its number when batches race, overlap and name tenants in either order', async () => {
    const { offer, usage } = await createMeteredLanes();
    const jobs = range(300).map((n) =>
      counted(`lane ${n % 14}`, `job ${n}`, { tenantId: n % 2 ? 'a' : 'b' }),
    );
    const batches = range(58).map((n) => jobs.slice(n * 5, n * 5 + 15));
    const answers = await Promise.all(
      batches.map((batch, n) => offer(n % 2 ? batch.reverse() : batch, { per_day: 100 })),
    );
    expect(answers.flat().filter((answer) => answer === true)).toHaveLength(200);
    expect(await usage()).toEqual(range(2).map(() => ({ admitted: 100, refused: 50 })));
  });

  it('counts today for the day and this month for the month, in UTC', async () => {
    const { offer, sql, schema } = await createMeteredLanes();
    const first = `date_trunc('month', now() AT TIME ZONE 'UTC')::date`;
    const anotherDay = `${first} + (${first} = (now() AT TIME ZONE 'UTC')::date)::int`;
    await sql(`INSERT INTO ${schema}.usage VALUES
      ('acme', ${first} - 1, 'discord', 0, 1000, 0), ('acme', ${anotherDay}, 'discord', 3, 7, 0)`);
    const jobs = (name) => range(3).map((n) => counted('lane', `${name} ${n}`));
    expect(await offer(jobs('a'), { per_day: 2, per_month: 10 })).toEqual([true, true, 'day']);
    expect(await offer(jobs('b'), { per_day: 3, per_month: 10 })).toEqual([true, 'month', 'month']);
  });

  it('forgets a job that it rejects, also when it comes twice in a batch', async () => {
    const { offer, jobCount } = await createMeteredLanes();
    const [first, second] = ['first', 'second'].map((label) =>
      counted('lane', label, { overQuota: 'reject' }),
    );
    expect(await offer([first, second, first, second], { per_day: 1 })).toEqual([true, 'day', false, 'day']);
    expect(await jobCount()).toBe(1);
    expect(await offer([second], { per_day: 2 })).toEqual([true]);
  });

  it('counts a replay only if the job was never let in', async () => {
    const { offer, usage } = await createMeteredLanes();
    const both = (replay) => ['in', 'out'].map((label) => counted('lane', label, { replay }));
    expect(await offer(both(0), { per_day: 1 })).toEqual([true, 'day']);
    expect(await offer(both(1), { per_day: 1 })).toEqual([true, 'day']);
    expect(await offer(both(2), { per_day: 5 })).toEqual([true, true]);
    expect(await usage()).toEqual([{ admitted: 2, refused: 2 }]);
  });

  it('has a refusal run at once, beside a lane that is held up', async () => {
    const { intake, startWorker, written } = await createLanes();
    const slow = latch();
    startWorker(
      async (job) => {
        if (!job.refusal) await slow.opened;
        return finished(job, `${job.parcel.body} ${job.refusal?.reason}`);
      },
      { termsOf: () => ({ per_day: 1 }) },
    );
    await intake.enqueue(['a', 'b', 'c'].map((label) => counted('lane', label)));
    await expect.poll(written).toEqual(['b quota_exceeded', 'c quota_exceeded']);
  });
});

describe('a rate', () => {
  it('gives racing claims one turn between them, and none to a job that has run before', async () => {
    const { store, sql, schema } = await createLanes();
    await store.enqueue(range(20).map((n) => newJob(`lane ${n}`, `job ${n}`)));
    const claim = () => store.claim([{ ...LINE, wanted: 5, perSecond: 1 }]);
    const passTime = (seconds) => sql(`UPDATE ${schema}.paces SET next_at = now() - interval '${seconds} s'`);
    await sql(`UPDATE ${schema}.lanes SET progress = '{}' WHERE key = '${deriveId('lane 0')}'`);
    await sql(`UPDATE ${schema}.lanes SET due_at = due_at - interval '1 s' WHERE progress IS NOT NULL`);

    const again = await claim();
    expect([again.jobs.map(labelOf), again.spent]).toEqual([['job 0'], []]);
    await passTime(3600);
    const startedAtMs = Date.now();
    const claims = await Promise.all(range(6).map(claim));
    // A claim that a stall has held for a second has a turn of its own.
    const turnsMax = 1 + Math.floor((Date.now() - startedAtMs) / 1000);
    expect(claims.flatMap(({ jobs }) => jobs).length).toBeOneOf(range(turnsMax).map((index) => index + 1));
    expect(claims.map(({ spent }) => spent.length)).toEqual(range(6).map(() => 1));
  });

  it.each([1000, undefined])(
    "shares a gate's concurrency with the jobs that it does not hold, at a rate of %s",
    async (perSecond) => {
      const { store } = await createLanes();
      const gates = [LINE.gate, `${LINE.gate}:express`];
      await store.enqueue(range(8).map((n) => newJob(`lane ${n}`, `job ${n}`, { gate: gates[n % 2] })));
      const claims = await Promise.all(
        gates.map((gate) => store.claim([{ ...LINE, gate, wanted: 2, concurrency: 3, perSecond }])),
      );
      expect(claims.flatMap(({ jobs }) => jobs)).toHaveLength(3);
    },
  );

  it.each([1, 2])(
    'gives a payment its turn at a gate that a backlog keeps full, on %i replicas',
    async (n) => {
      const { intake, startWorker, written } = await createLanes();
      const admit = () => ({ room: Infinity, concurrency: n });
      const paid = latch();
      let running = 0;
      const run = async (job) => {
        running += 1;
        await paid.opened;
        return finished(job);
      };
      range(n).forEach(() => startWorker(run, { admit, termsOf: () => ({ per_second: 100_000 }) }));
      await intake.enqueue(range(60).map((each) => counted(`lane ${each}`, `flood ${each}`)));
      await expect.poll(() => running).toBe(n);
      await intake.enqueue([counted('payer', 'payment', { unpaced: true, overQuota: 'admit' })]);
      // A round trip, in which a claim for it can find the gate full.
      await written();
      paid.open();
      await expect.poll(written).toHaveLength(61);
      expect((await written()).indexOf('payment')).toBeLessThan(10);
    },
  );
});

it('counts the jobs of a tenant with no limits in the statements that store and finish them', async () => {
  const { intake, startWorker, written, usage, database, storeOn } = await createMeteredLanes();
  const connection = { run: (...values) => database.run(...values) };
  const through = storeOn(Object.setPrototypeOf(connection, database));
  // Surveys come by the clock, whatever the traffic.
  const survey = vi.spyOn(through, 'survey').mockResolvedValue([]);
  startWorker(finished, { through, termsOf: () => undefined });
  await expect.poll(() => survey.mock.settledResults.length).toBeGreaterThan(0);

  const statements = vi.spyOn(connection, 'run');
  await intake.enqueue([counted('lane', 'job')]);
  await expect.poll(written).toEqual(['job']);
  expect(statements).toHaveBeenCalledTimes(2);
  expect(await usage()).toEqual([{ admitted: 1, refused: 0 }]);
});

it("holds a suspended tenant's lanes untouched, and does not count that time in their age", async () => {
  const { intake, startWorker, written, sql, schema } = await createLanes();
  let terms: object = { suspended: 'all' };
  const ages = [];
  const run = (job) => ages.push(job.ageMs) && finished(job);
  startWorker(run, { termsOf: (tenantId) => (tenantId === 'acme' ? terms : undefined) });
  await intake.enqueue([newJob('a', 'held'), newJob('b', 'free', { tenantId: 'globex' })]);
  await expect.poll(written).toEqual(['free']);
  expect(await sql(`SELECT fence, progress FROM ${schema}.lanes`)).toEqual([{ fence: null, progress: null }]);

  await sql(`UPDATE ${schema}.lanes SET enqueued_at = now() - interval '30 days'`);
  terms = { resumedAtMs: performance.now() };
  await expect.poll(written).toEqual(['free', 'held']);
  expect(ages[1]).toBeLessThan(60_000);
});
