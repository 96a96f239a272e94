import { Pump, type PumpObserver, within } from '#concurrency';
import type { Parcel } from '#contracts';
import type { Outbox } from '#outbox';
import { createLog, type Log, OutageLog } from '#telemetry';
import { JobRunner, type LeasedJob, type RunnerOptions } from './job-runner.js';
import type { Acceptance, Admission, Line, NewJob, Processor, StoredProgress } from './job.js';
import type { ClaimedJob, LaneStore } from './lane-store.js';
import { LeaseKeeper } from './lease-keeper.js';
import { refusalGateOf } from './metering.js';
import { TenantGates } from './tenant-gates.js';
import { Turns } from './turns.js';

/** Work that this replica enqueues or releases wakes it at once; the survey finds what others left. */
const SURVEY_INTERVAL_MS = 500;

/** A due lane that a claim passed over is locked by a writer that is about to commit. */
const LOCKED_DELAY_MS = 2;

export interface WorkerOptions extends RunnerOptions {
  /** How many jobs this replica runs at once. */
  workers: number;
  /** How long running jobs get to end when the process stops. */
  drainMs: number;
}

function leasedByClaim({ lane, fence, line, ageMs, ...stored }: ClaimedJob): LeasedJob {
  const { interrupted, wait, ...progress } = JSON.parse(
    stored.progress ?? '{"failures":[]}',
  ) as StoredProgress;
  const parcel = JSON.parse(stored.parcel) as Parcel;
  return {
    lane,
    fence,
    line,
    parcel,
    progress,
    wait,
    interrupted: stored.interrupted || interrupted === true,
    bytes: stored.parcel.length,
    ageMs,
  };
}

function leasedOnArrival(job: NewJob, fence: string): LeasedJob {
  const { lane, parsed: parcel } = job;
  return {
    lane,
    fence,
    line: job,
    parcel,
    progress: { failures: [] },
    interrupted: false,
    ageMs: 0,
    bytes: job.parcel.length,
  };
}

/** Leases lanes for one replica of one service, as it stores their first job or by claiming them, and has them run. */
export class LaneWorker<Body, Notes = object> {
  readonly gates: TenantGates<Body, Notes>;
  private readonly log: Log;
  private readonly outage: OutageLog;
  private readonly turns: Turns;
  private readonly leases: LeaseKeeper;
  private readonly claiming: Pump;
  private readonly runner: JobRunner<Body, Notes>;
  private readonly admit: (gate: string, bulk: boolean) => Admission;
  /** Jobs, and statements that may lease more. */
  private busy = 0;
  private onIdle: (() => void) | undefined;
  private working = false;
  private surveyAtMs = 0;
  private claimAfterMs = 0;

  constructor(
    private readonly store: LaneStore,
    outbox: Pick<Outbox, 'rowOf' | 'wakeFor'>,
    processor: Processor<Body, Notes>,
    private readonly options: WorkerOptions,
  ) {
    this.log = createLog(options.stage);
    this.outage = new OutageLog(this.log, 'working through lanes');
    const observer: PumpObserver = {
      failed: (error) => this.outage.failed(error),
      succeeded: () => undefined,
    };
    this.gates = new TenantGates(processor);
    this.admit = (gate, bulk) => this.gates.admit(gate, bulk);
    this.turns = new Turns(options.workers, (line) => this.gates.opensAtMs(line));
    this.leases = new LeaseKeeper(store, observer);
    this.claiming = new Pump(() => this.claim(), observer);
    this.runner = new JobRunner(options, store, outbox, this.gates, {
      runningAt: (gate) => this.turns.heldAt(gate),
      expect: (line, inMs) => this.expect(line, inMs),
      shipping: (tenantId, count) => this.gates.pace.note(tenantId, count),
      ...observer,
    });
  }

  start(): void {
    this.working = true;
    this.leases.start();
    this.claiming.start();
  }

  /** Stores jobs. Those that have nothing to wait for start at once. */
  async enqueue(arriving: readonly NewJob[]): Promise<Acceptance[]> {
    const { jobs, limited } = this.gates.place(arriving);
    const nowMs = performance.now();
    // Until a survey has shown what already waits, a bid could overtake it.
    const mayBid = this.working && this.surveyAtMs > 0;
    const bids = jobs.map((job) =>
      mayBid && this.gates.mayBid(job) ? this.turns.bid(job, nowMs, this.admit) : undefined,
    );
    this.busy += 1;
    try {
      const enqueued = await this.store
        .enqueue(jobs, bids, limited)
        .finally(() => jobs.forEach((job, index) => bids[index] && this.turns.bidAnswered(job)));
      return jobs.map((job, index) => {
        const { isNew = false, fence, isBehind, over } = enqueued[index] ?? {};
        if (fence) void this.work(leasedOnArrival(job, fence), nowMs);
        else if (isNew && !isBehind) this.expect(over ? { ...job, gate: refusalGateOf(over) } : job);
        // It may have joined a bulk lane, which has thereby moved to this line.
        else if (isNew && !job.bulk && this.turns.hasBulkBeside(job)) this.expect(job);
        return over ?? isNew;
      });
    } finally {
      this.lessBusy();
    }
  }

  /** A line has new work. */
  expect(line: Line, inMs = 0): void {
    this.turns.expect(line, performance.now() + inMs);
    this.wake();
  }

  /** A gate may have more room. */
  wake(): void {
    this.claiming.wake();
  }

  /** Leases no more, and keeps the leases of running jobs until they end or the time to drain is up. */
  async stop(): Promise<void> {
    this.working = false;
    await this.claiming.stop();
    try {
      const idle = new Promise<void>((resolve) => (this.busy === 0 ? resolve() : (this.onIdle = resolve)));
      await within(this.options.drainMs, 'a job', idle);
    } catch {
      this.runner.abandon();
      this.log.warn('stopping with jobs still running; another replica will repeat them', {
        jobs: this.busy,
      });
    }
    await this.leases.stop();
  }

  private async claim(): Promise<number> {
    if (this.outage.failing || performance.now() >= this.surveyAtMs) await this.survey();
    const nowMs = performance.now();
    if (nowMs < this.claimAfterMs) return this.claimAfterMs - nowMs;

    const { requests, nextAtMs } = this.turns.plan(nowMs, this.admit);
    if (requests.length === 0) return Math.min(nextAtMs, this.surveyAtMs) - nowMs;

    const { jobs, remaining, spent, turnedAway } = await this.store
      .claim(requests.map((request) => this.gates.paced(request)))
      .finally(() => requests.forEach((request) => this.turns.requestAnswered(request)));
    for (const line of turnedAway) this.turns.turnedAway(line);
    for (const { line, dueInMs } of spent) this.gates.noteSpent(line.tenantId, dueInMs);
    const earliestMs = jobs.length === 0 ? LOCKED_DELAY_MS : 0;
    for (const { line, dueInMs } of remaining)
      this.turns.expect(line, performance.now() + Math.max(dueInMs, earliestMs));
    for (const claimed of jobs) void this.work(leasedByClaim(claimed), nowMs);
    return 0;
  }

  private async survey(): Promise<void> {
    const lines = await this.store.survey();
    const nowMs = performance.now();
    for (const { line, dueInMs } of lines) this.turns.expect(line, nowMs + dueInMs);
    this.turns.forgetIdle();

    // After a long outage, leases have run out while their holders lived. Let those renew or settle first.
    const { leaseMs } = this.store;
    if (this.surveyAtMs > 0 && nowMs - this.surveyAtMs > leaseMs / 2) this.claimAfterMs = nowMs + leaseMs / 4;
    this.surveyAtMs = nowMs + SURVEY_INTERVAL_MS;

    this.outage.succeeded();
  }

  private async work(job: LeasedJob, leasedAtMs: number): Promise<void> {
    this.busy += 1;
    this.turns.started(job.line, job.bytes);
    if (job.interrupted) this.leases.dropLane(job.lane);
    const lease = this.leases.keep(job, leasedAtMs);
    await this.runner.run(job, () => this.leases.holds(lease));
    this.leases.drop(lease);
    this.turns.ended(job.line, job.bytes);
    this.lessBusy();
  }

  private lessBusy(): void {
    this.busy -= 1;
    if (this.busy === 0) this.onIdle?.();
    this.wake();
  }
}
