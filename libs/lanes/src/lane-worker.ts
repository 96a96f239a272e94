import { setTimeout as sleep } from 'node:timers/promises';
import { Batcher, messageOf, Pump, type PumpObserver, UnavailableError, within } from '#concurrency';
import { type Cause, failureOf, type Parcel, type Stage } from '#contracts';
import { UnstorableError } from '#database';
import type { Outbox } from '#outbox';
import { createLog, type Log, OutageLog, traceIdOf } from '#telemetry';
import { bury } from './burial.js';
import type { Job, Line, Outcome, Processor, Progress } from './job.js';
import type { ClaimedJob, LaneStore, Settled, Settlement } from './lane-store.js';
import { LeaseKeeper } from './lease-keeper.js';
import { Turns } from './turns.js';

/** Work that this replica enqueues or releases wakes it at once; the survey finds what others left. */
const SURVEY_INTERVAL_MS = 500;
const RETRY_DELAY_MS = 250;
const UNAVAILABLE_DELAY_MS = 1000;

/** A due lane that a claim passed over is locked by a writer that is about to commit. */
const LOCKED_DELAY_MS = 2;

export interface WorkerOptions {
  stage: Stage;
  /** How many jobs this replica runs at once. */
  workers: number;
  /** How long running jobs get to end when the process stops. */
  drainMs: number;
}

/** Claims lanes, runs their head jobs and settles them, for one replica of one service. */
export class LaneWorker<Body, Effect extends object, Notes = object> {
  private readonly log: Log;
  private readonly outage: OutageLog;
  private readonly turns: Turns;
  private readonly leases: LeaseKeeper;
  private readonly claiming: Pump;
  private readonly settling: Batcher<Settlement, Settled>;
  private readonly running = new Set<Promise<void>>();
  private surveyAtMs = 0;
  private claimAfterMs = 0;
  private abandoned = false;

  constructor(
    private readonly store: LaneStore,
    private readonly outbox: Pick<Outbox, 'rowOf' | 'wake'>,
    private readonly processor: Processor<Body, Effect, Notes>,
    private readonly options: WorkerOptions,
  ) {
    this.log = createLog(options.stage);
    this.outage = new OutageLog(this.log, 'working through lanes');
    const observer: PumpObserver = {
      failed: (error) => this.outage.failed(error),
      succeeded: () => undefined,
    };
    this.turns = new Turns(options.workers);
    this.leases = new LeaseKeeper(store, observer);
    this.claiming = new Pump(() => this.claim(), observer);
    this.settling = new Batcher(
      (settlements) => store.settle(settlements),
      undefined,
      ({ outbox }) => outbox.reduce((bytes, { parcel }) => bytes + parcel.length, 0),
    );
  }

  start(): void {
    this.leases.start();
    this.claiming.start();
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

  /** Claims no more, and keeps the leases of running jobs until they end or the time to drain is up. */
  async stop(): Promise<void> {
    await this.claiming.stop();
    try {
      await within(this.options.drainMs, 'a job', Promise.all(this.running));
    } catch {
      this.abandoned = true;
      this.log.warn('stopping with jobs still running; another replica will repeat them', {
        jobs: this.running.size,
      });
    }
    await this.leases.stop();
  }

  private async claim(): Promise<number> {
    if (this.outage.failing || performance.now() >= this.surveyAtMs) await this.survey();
    const nowMs = performance.now();
    if (nowMs < this.claimAfterMs) return this.claimAfterMs - nowMs;

    const { requests, nextAtMs } = this.turns.plan(nowMs, (gate) => this.processor.admit(gate));
    if (requests.length === 0) return Math.min(nextAtMs, this.surveyAtMs) - nowMs;

    const { jobs, remaining } = await this.store.claim(requests);
    const earliestMs = jobs.length === 0 ? LOCKED_DELAY_MS : 0;
    for (const { line, dueInMs } of remaining)
      this.turns.expect(line, performance.now() + Math.max(dueInMs, earliestMs));
    for (const claimed of jobs) {
      const work = this.work(claimed, nowMs).finally(() => this.running.delete(work));
      this.running.add(work);
    }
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

  private async work(claimed: ClaimedJob, claimedAtMs: number): Promise<void> {
    const { line, ageMs } = claimed;
    this.turns.started(line);
    this.leases.keep(claimed, claimedAtMs);
    const { interrupted, ...progress } = JSON.parse(claimed.progress ?? '{"failures":[]}') as Progress;
    const job: Job<Body, Notes> = {
      gate: line.gate,
      tenantId: line.tenantId,
      parcel: JSON.parse(claimed.parcel) as Parcel<Body>,
      progress: progress as Job<Body, Notes>['progress'],
      interrupted: claimed.interrupted || interrupted === true,
      ageMs,
      leaseHeld: () => this.leases.holds(claimed),
    };

    let settlement: Settlement;
    try {
      settlement = this.settlementOf(claimed, await this.processor.run(job));
    } catch (error) {
      settlement = this.settlementOf(claimed, this.outcomeOfError(job, error));
    }
    await this.settle(claimed, job, settlement);

    this.leases.drop(claimed);
    this.turns.ended(line);
    // A claim that found the gate full was told nothing of what waits there.
    if (this.processor.admit(line.gate).concurrency === undefined) this.wake();
    else this.expect(line);
  }

  private outcomeOfError(job: Job<Body, Notes>, error: unknown): Outcome<Effect, Notes> {
    if (error instanceof UnavailableError) {
      const progress = { ...job.progress, interrupted: job.interrupted };
      return { kind: 'waiting', delayMs: UNAVAILABLE_DELAY_MS, progress };
    }
    const { tenant_id, traceparent } = job.parcel;
    const stack = error instanceof Error ? error.stack : undefined;
    this.log.error('a job threw', { tenant_id, trace_id: traceIdOf(traceparent), stack });
    return this.buried(job, { reason: 'internal_error', detail: messageOf(error) });
  }

  private buried({ parcel, progress }: Job<Body, Notes>, cause: Cause): Outcome<Effect, Notes> {
    const letter = bury(this.options.stage, parcel, cause, [...progress.failures, failureOf(cause)]);
    return { kind: 'finished', shipments: [letter] };
  }

  /** Keeps trying while Postgres is away: giving up would mean doing the work again. */
  private async settle(claimed: ClaimedJob, job: Job<Body, Notes>, settlement: Settlement): Promise<void> {
    let alone = false;
    while (!this.abandoned) {
      try {
        const [settled] = alone
          ? await this.store.settle([settlement])
          : [await this.settling.add(settlement)];
        return this.followUp(job, settlement, settled);
      } catch (error) {
        if (!(error instanceof UnstorableError)) this.outage.failed(error);
        else if (alone)
          settlement = this.settlementOf(
            claimed,
            this.buried(job, { reason: 'unstorable', detail: error.message }),
          );
        // One refused row fails its whole batch, so each job then tries by itself.
        else alone = true;
        await sleep(RETRY_DELAY_MS);
      }
    }
  }

  private settlementOf({ lane, fence, position }: ClaimedJob, outcome: Outcome<Effect, Notes>): Settlement {
    if (outcome.kind === 'finished') {
      const outbox = outcome.shipments.map((shipment) => this.outbox.rowOf(shipment));
      return {
        lane,
        fence,
        position,
        finished: true,
        delayMs: outcome.restMs ?? 0,
        effect: outcome.effect,
        outbox,
      };
    }
    const { delayMs, gate } = outcome;
    const progress = outcome.progress && JSON.stringify(outcome.progress);
    return { lane, fence, position, finished: false, delayMs, gate, progress, outbox: [] };
  }

  private followUp(
    { tenantId, parcel }: Job<Body, Notes>,
    settlement: Settlement,
    settled: Settled | undefined,
  ): void {
    if (settlement.outbox.length > 0) this.outbox.wake();
    if (settled?.kind === 'released')
      this.expect({ gate: settled.gate, tenantId, bulk: settled.bulk }, settlement.delayMs);
    if (settled?.kind === 'lost') {
      this.log.warn('a result was discarded: its lease had ended', {
        tenant_id: tenantId,
        trace_id: traceIdOf(parcel.traceparent),
      });
    }
  }
}
