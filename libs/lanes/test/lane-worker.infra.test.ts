import { describe, expect, it, vi } from 'vitest';
import { UnavailableError } from '#concurrency';
import { TooSlowError } from '#database';
import { until } from '../../../test/support/until.js';
import { createLanes, finished, HOUR_MS, labelOf, latch, newJob, range } from './support.js';

describe('several workers', () => {
  it('run each lane one job at a time, in order, while jobs keep arriving and some wait', async () => {
    const { intake, jobCount, startWorker, written, shipped } = await createLanes();
    const runs = [];
    const run = (job) => {
      runs.push(job.parcel.body);
      const mustWait = job.parcel.body.endsWith('3') && !job.progress.waited;
      return mustWait
        ? { kind: 'waiting', delayMs: 1, progress: { failures: [], waited: true } }
        : finished(job);
    };
    for (const _ of range(3)) startWorker(run);

    const lanes = range(12).map((index) => `lane ${index}:`);
    const labelsOf = (lane) => range(40).map((number) => `${lane}${number}`);
    await Promise.all(
      lanes.map(async (lane) => {
        for (const label of labelsOf(lane)) await intake.enqueue([newJob(lane, label)]);
      }),
    );
    await expect.poll(jobCount).toBe(0);

    const [effects, shipments] = [await written(), await shipped()];
    for (const lane of lanes) {
      const ofLane = (labels) => labels.filter((label) => label.startsWith(lane));
      expect(ofLane(effects)).toEqual(labelsOf(lane));
      expect(ofLane(shipments)).toEqual(labelsOf(lane));
      expect(ofLane(runs)).toEqual(
        labelsOf(lane).flatMap((label) => (label.endsWith('3') ? [label, label] : [label])),
      );
    }
  });

  it('together fill the concurrency of a gate, and never exceed it', async () => {
    const { intake, startWorker, written } = await createLanes();
    const running = [];
    let runningMax = 0;
    const run = async (job) => {
      await new Promise((resolve) => (runningMax = Math.max(runningMax, running.push(resolve))));
      return finished(job);
    };
    for (const _ of range(3)) startWorker(run, { admit: () => ({ room: Infinity, concurrency: 4 }) });
    await intake.enqueue(range(24).map((index) => newJob(`lane ${index}`, `job ${index}`)));

    for (const ended of range(24)) {
      await until('the gate is full', () => running.length >= Math.min(4, 24 - ended), { intervalMs: 2 });
      running.shift()();
    }
    await expect.poll(written).toHaveLength(24);
    expect(runningMax).toBe(4);
  });

  it.each([
    ['no rate', undefined],
    ['a rate', 1000],
  ])("give a full gate's next place to the tenant, with %s, that it turned away", async (_, per_second) => {
    const { store, claim, startWorker } = await createLanes();
    const flood = { tenantId: 'flood' };
    await store.enqueue(range(20).map((index) => newJob(`lane ${index}`, `flood ${index}`, flood)));
    // Another replica's, which it keeps.
    await claim(1, flood);

    const claims = vi.spyOn(store, 'claim');
    const started = [];
    const [first, rest] = [latch(), latch()];
    const run = async (job) => {
      await (started.push(job.tenantId) === 1 ? first : rest).opened;
      return finished(job);
    };
    const worker = startWorker(run, {
      admit: () => ({ room: Infinity, concurrency: 2 }),
      termsOf: (tenantId) => (tenantId === 'quiet' && per_second ? { per_second } : undefined),
    });
    await until('the gate is full', () => started.length === 1);
    await worker.enqueue([newJob('quiet', 'quiet', { tenantId: 'quiet' })]);
    await until('the quiet tenant has asked', () =>
      claims.mock.calls.some(
        ([[{ tenantId }]], index) =>
          tenantId === 'quiet' && claims.mock.settledResults[index]?.type === 'fulfilled',
      ),
    );

    first.open();
    await until('the place is taken', () => started.length === 2);
    expect(started).toEqual(['flood', 'quiet']);
  });
});

it("holds back a tenant's next job after one that ships a great deal, whether it waited or arrives", async () => {
  const { intake, startWorker, written } = await createLanes();
  const startedAtMs = {};
  startWorker((job) => {
    startedAtMs[job.parcel.body] = performance.now();
    const outcome = finished(job);
    // A second and a half's worth, of which half a second is allowed at once.
    const count = job.parcel.body === 'talkative' ? 5 + 3750 : 1;
    return { ...outcome, shipments: range(count).flatMap(() => outcome.shipments) };
  });
  await intake.enqueue([newJob('a', 'talkative'), newJob('a', 'waited')]);
  await until('it has run', () => startedAtMs.talkative);
  await intake.enqueue([newJob('b', 'arrives')]);
  await expect.poll(written).toHaveLength(3);
  for (const label of ['waited', 'arrives'])
    expect(startedAtMs[label] - startedAtMs.talkative).toBeGreaterThanOrEqual(1000);
});

describe('a lease', () => {
  it("outlasts its term while the job runs, whereas a dead worker's lane moves on, marked interrupted", async () => {
    const { store, claim, startWorker, written } = await createLanes({ leaseMs: 5000 });
    const longJob = latch();
    const runs = [];
    const run = async (job) => {
      runs.push(job);
      if (job.parcel.body === 'long') await longJob.opened;
      return finished(job);
    };
    await store.enqueue([newJob('slow', 'long')]);
    startWorker(run, { workers: 1 });
    await until('the long job has begun', () => runs.length > 0);

    // This lease begins later, so once it has been taken over the long job's first term is over too.
    await store.enqueue([newJob('orphan', 'abandoned'), newJob('orphan', 'behind it')]);
    expect(await claim(1)).toHaveLength(1);
    startWorker(run);
    await expect.poll(written).toEqual(['abandoned', 'behind it']);
    expect(runs[0].leaseHeld()).toBe(true);

    longJob.open();
    await expect.poll(written).toEqual(['abandoned', 'behind it', 'long']);
    expect(runs.map(({ parcel, interrupted }) => [parcel.body, interrupted])).toEqual([
      ['long', false],
      ['abandoned', true],
      ['behind it', false],
    ]);
  });

  it('once run out, puts its lane ahead of the backlog', async () => {
    const { store, claim, passAnHour } = await createLanes();
    await store.enqueue([newJob('orphan', 'abandoned')]);
    await claim(1);
    await store.enqueue(range(5).map((index) => newJob(`lane ${index}`, `backlog ${index}`)));
    await passAnHour();
    expect((await claim(1)).map(labelOf)).toEqual(['abandoned']);
  });

  it('stays known as interrupted when the next holder has to wait before it can act', async () => {
    const { store, claim, passAnHour, startWorker, written } = await createLanes();
    await store.enqueue([newJob('orphan', 'abandoned')]);
    await claim(1);
    await passAnHour();
    const run = vi.fn(finished).mockRejectedValueOnce(new UnavailableError('no configuration yet'));
    startWorker(run);
    await expect.poll(written).toEqual(['abandoned']);
    expect(run.mock.calls.map(([job]) => job.interrupted)).toEqual([true, true]);
  });

  it("ends for its first job when Postgres's clock jumps and the same worker takes the lane again", async () => {
    const { store, startWorker, passAnHour } = await createLanes();
    const end = latch();
    const run = vi.fn((job) => end.opened.then(() => finished(job)));
    await store.enqueue([newJob('lane', 'job')]);
    startWorker(run);
    await until('the job has begun', () => run.mock.calls.length === 1);

    await passAnHour();
    await until('it has begun again', () => run.mock.calls.length === 2);
    expect(run.mock.calls.map(([job]) => job.leaseHeld())).toEqual([false, true]);
  });

  it('once lost, lets the late result of its job change nothing', async () => {
    const { store, startWorker, passAnHour, written, shipped } = await createLanes();
    const thaw = latch();
    const frozenRun = vi.fn((job) => thaw.opened.then(() => finished(job, 'late')));
    await store.enqueue([newJob('lane', 'job')]);
    const frozen = startWorker(frozenRun, { workers: 1, drainMs: 30_000 });
    await until('the job has begun', () => frozenRun.mock.calls.length > 0);

    await passAnHour();
    startWorker((job) => finished(job, 'heir'));
    await expect.poll(written).toEqual(['heir']);
    thaw.open();
    await frozen.stop();
    expect([await written(), await shipped()]).toEqual([['heir'], ['heir']]);
  });
});

describe('one worker', () => {
  it('serves urgent lanes first, and a bulk lane as urgent for as long as it holds an urgent job', async () => {
    const { store, startWorker, written } = await createLanes();
    const bulk = { bulk: true };
    await store.enqueue([newJob('a', 'broadcast to a', bulk)]);
    await store.enqueue([newJob('b', 'broadcast to b', bulk)]);
    await store.enqueue([newJob('b', 'reply to b'), newJob('b', 'second broadcast to b', bulk)]);
    await store.enqueue([newJob('c', 'reply to c')]);
    startWorker(finished, { workers: 1 });
    await expect
      .poll(written)
      .toEqual(['broadcast to b', 'reply to c', 'reply to b', 'broadcast to a', 'second broadcast to b']);
  });

  it("serves a quiet tenant while all of another's jobs hang", async () => {
    const { intake, startWorker, written } = await createLanes();
    let hanging = 0;
    const run = async (job) => {
      if (job.tenantId === 'flood') {
        hanging += 1;
        await end.opened;
      }
      return finished(job);
    };
    startWorker(run, { workers: 8 });
    const end = latch();
    await intake.enqueue(
      range(50).map((index) => newJob(`lane ${index}`, `job ${index}`, { tenantId: 'flood' })),
    );
    await until('the flood has its share', () => hanging >= 4);
    await intake.enqueue([newJob('quiet', 'quiet')]);
    await expect.poll(written).toEqual(['quiet']);
    expect(hanging).toBe(4);
  });

  it('is free for other lanes while a job waits, and resumes it with its notes at its new gate', async () => {
    const { store, startWorker, passAnHour, written } = await createLanes();
    await store.enqueue([newJob('a', 'waits'), newJob('a', 'behind it')]);
    await store.enqueue([newJob('b', 'elsewhere')]);
    const progress = { failures: [], note: 'part 2' };
    const run = (job) => {
      if (job.parcel.body !== 'waits') return finished(job);
      if (job.progress.note) return finished(job, `${job.progress.note} at ${job.gate}`);
      return { kind: 'waiting', delayMs: HOUR_MS, progress, gate: 'another gate' };
    };
    startWorker(run, { workers: 1 });
    await expect.poll(written).toEqual(['elsewhere']);
    await passAnHour();
    await expect.poll(written).toEqual(['elsewhere', 'part 2 at another gate', 'behind it']);
  });

  it('makes a dead letter of a job whose effect Postgres refuses, and commits the rest of its batch', async () => {
    const { store, jobCount, startWorker, written, shipped, deadLetters } = await createLanes();
    await store.enqueue([
      ...['a', 'nul \0', 'b'].map((label) => newJob(label, label)),
      newJob('nul \0', 'c'),
    ]);
    const run = vi.fn(finished);
    startWorker(run);
    await expect.poll(jobCount).toBe(0);
    expect((await written()).toSorted((a, b) => a.localeCompare(b))).toEqual(['a', 'b', 'c']);
    expect((await shipped()).toSorted((a, b) => a.localeCompare(b))).toEqual(['a', 'b', 'c']);
    expect(await deadLetters()).toMatchObject([{ reason: 'unstorable', payload: 'nul \0' }]);
    expect(run).toHaveBeenCalledTimes(4);
  });

  it('makes a dead letter of a job that throws, and moves on', async () => {
    const { store, startWorker, written, deadLetters } = await createLanes();
    await store.enqueue([newJob('lane', 'throws'), newJob('lane', 'next')]);
    startWorker(vi.fn(finished).mockRejectedValueOnce(new TypeError('a deliberate bug')));
    await expect.poll(written).toEqual(['next']);
    expect(await deadLetters()).toMatchObject([
      { reason: 'internal_error', detail: 'a deliberate bug', payload: 'throws' },
    ]);
  });

  it('keeps a job in its place, using no attempt, while something that it needs is unavailable', async () => {
    const { store, startWorker, written } = await createLanes();
    await store.enqueue([newJob('lane', 'first'), newJob('lane', 'second')]);
    const run = vi.fn(finished).mockRejectedValueOnce(new UnavailableError('no configuration yet'));
    startWorker(run);
    await expect.poll(written).toEqual(['first', 'second']);
    expect(run.mock.calls.map(([job]) => job.progress.failures)).toEqual([[], [], []]);
  });

  it.each([
    ['before', false],
    ['after', true],
  ])('runs and commits a job once when the connection drops %s its commit', async (_, committed) => {
    const { database, store, storeOn, startWorker, written, shipped } = await createLanes();
    const through = storeOn(database);
    const settle = vi.spyOn(through, 'settle').mockImplementationOnce(async (settlements) => {
      if (committed) await store.settle(settlements);
      throw new UnavailableError('the connection dropped');
    });
    await store.enqueue([newJob('lane', 'job')]);
    const run = vi.fn(finished);
    const worker = startWorker(run, { through, drainMs: 30_000 });
    await until('settling has failed', () => settle.mock.calls.length > 0);
    await worker.stop();
    expect([await written(), await shipped()]).toEqual([['job'], ['job']]);
    expect(run).toHaveBeenCalledTimes(1);
  });

  it('commits in smaller batches after one that took too long', async () => {
    const { database, store, storeOn, startWorker, written } = await createLanes();
    const through = storeOn(database);
    vi.spyOn(through, 'settle').mockImplementation(async (settlements) => {
      if (settlements.length > 2) throw new TooSlowError('the statement timed out');
      return store.settle(settlements);
    });
    await store.enqueue(range(40).map((index) => newJob(`lane ${index}`, `job ${index}`)));
    startWorker(finished, { through, workers: 100 });
    await expect.poll(written).toHaveLength(40);
  });

  it('starts a job for an empty lane with no claim, and one behind it only afterwards', async () => {
    const { store, intake, startWorker, written } = await createLanes();
    await store.enqueue([newJob('old', 'found by the survey')]);
    const end = latch();
    const run = vi.fn((job) =>
      job.parcel.body === 'first' ? end.opened.then(() => finished(job)) : finished(job),
    );
    startWorker(run);
    await expect.poll(written).toHaveLength(1);

    const claim = vi.spyOn(store, 'claim');
    await intake.enqueue([newJob('lane', 'first'), newJob('lane', 'second'), newJob('other', 'beside it')]);
    await expect.poll(written).toContain('beside it');
    expect(claim).not.toHaveBeenCalled();
    end.open();
    await expect.poll(written).toEqual(['found by the survey', 'beside it', 'first', 'second']);
  });

  it('finishes a job that it was leasing as it began to stop, and leases none after', async () => {
    const { store, intake, claim, startWorker, written } = await createLanes();
    await store.enqueue([newJob('old', 'found by the survey')]);
    const worker = startWorker(finished, { drainMs: 30_000 });
    await expect.poll(written).toHaveLength(1);

    await Promise.all([worker.enqueue([newJob('a', 'just in time')]), worker.stop()]);
    expect(await written()).toContain('just in time');
    await intake.enqueue([newJob('b', 'too late')]);
    expect(await claim(1)).toMatchObject([{ interrupted: false }]);
  });

  it('stops by finishing the running job and claiming no other', async () => {
    const { store, claim, startWorker, written } = await createLanes();
    await store.enqueue([newJob('lane', 'running'), newJob('lane', 'next')]);
    const end = latch();
    const run = vi.fn((job) => end.opened.then(() => finished(job)));
    const worker = startWorker(run, { drainMs: 30_000 });
    await until('the job has begun', () => run.mock.calls.length > 0);

    const stopping = worker.stop();
    end.open();
    await stopping;
    expect(await written()).toEqual(['running']);
    expect(await claim(1)).toMatchObject([{ interrupted: false }]);
  });
});
