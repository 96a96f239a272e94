import { setTimeout as sleep } from 'node:timers/promises';
import { BATCH_BYTES_TARGET, Batcher, messageOf, UnavailableError } from '#concurrency';
import { type Cause, type Exchange, failureOf, type Stage } from '#contracts';
import { announceCommit, TooSlowError, UnstorableError } from '#database';
import type { Outbox } from '#outbox';
import { createLog, type Log, type Span, traceIdOf } from '#telemetry';
import { bury, failedEnding } from './burial.js';
import { twinOf } from './express.js';
import { beginAttempt, endAttempt } from './job-telemetry.js';
import type { Followers, Job, Line, Outcome, Processor, StoredProgress, Wait } from './job.js';
import type { LaneStore, Lease, Settled, Settlement } from './lane-store.js';
import { Waves } from './waves.js';

const RETRY_DELAY_MS = 250;
const UNAVAILABLE_DELAY_MS = 1000;
const UNAVAILABLE: Wait = {
  kind: 'recovery',
  cause: { reason: 'unavailable', detail: 'something that Relevo depends on is not answering' },
};

export interface RunnerOptions {
  stage: Stage;
  /** Where its jobs come from. */
  exchange: Exchange;
}

export interface LeasedJob extends Lease, Pick<Job, 'parcel' | 'progress' | 'interrupted' | 'ageMs'> {
  line: Line;
  wait?: StoredProgress['wait'];
  /** The size of its parcel, which is written again if the job has to wait. */
  bytes: number;
}

/** What a runner needs from the worker that leases its jobs. */
export interface Leaseholder {
  runningAt(gate: string): number;
  expect(line: Line, inMs: number): void;
  shipping(tenantId: string, count: number): void;
  failed(error: unknown): void;
}

type LinedSettlement = Settlement & Pick<LeasedJob, 'line' | 'bytes'>;

/** Runs leased jobs and commits their outcomes, in batches. */
export class JobRunner<Body, Notes> {
  private readonly log: Log;
  private readonly settling = new Batcher<LinedSettlement, Settled>(
    (settlements) => this.commit(settlements),
    { bytesOf: ({ bytes, outbox }) => outbox.reduce((sum, { parcel }) => sum + parcel.length, bytes) },
  );
  private readonly waves = new Waves();
  private abandoned = false;

  constructor(
    private readonly options: RunnerOptions,
    private readonly store: LaneStore,
    private readonly outbox: Pick<Outbox, 'rowOf' | 'wakeFor'>,
    private readonly processor: Processor<Body, Notes>,
    private readonly holder: Leaseholder,
  ) {
    this.log = createLog(options.stage);
  }

  /** Resolves once the outcome is committed or discarded. Never rejects. */
  async run(leased: LeasedJob, leaseHeld: () => boolean): Promise<void> {
    const { stage, exchange } = this.options;
    const { line, parcel, progress, interrupted, ageMs, wait } = leased;
    const { gate, tenantId } = line;
    const span = beginAttempt(stage, exchange, { parcel, ageMs, tenantId, gate, wait });
    const followers = (): Followers => this.store.followers.of(leased, parcel);
    const untyped: Job = { gate, tenantId, parcel, progress, interrupted, ageMs, span, leaseHeld, followers };
    const job = untyped as Job<Body, Notes>;

    const startedAtMs = performance.now();
    let settlement: LinedSettlement;
    const wave = this.waves.join();
    try {
      settlement = this.settlementOf(leased, span, await this.processor.run(job));
    } catch (error) {
      settlement = this.settlementOf(leased, span, this.outcomeOfError(job, error));
    }
    const waitMs = wave.leave({
      ageMs,
      ranMs: performance.now() - startedAtMs,
      company: this.holder.runningAt(gate),
    });

    // It keeps trying while Postgres is away: giving up would mean doing the work again.
    for (let alone = false; !this.abandoned; await sleep(RETRY_DELAY_MS)) {
      try {
        const settled = alone
          ? (await this.commit([settlement]))[0]
          : await this.settling.add(settlement, waitMs);
        return this.followUp(job, settlement, settled);
      } catch (error) {
        // The jobs behind these, which a commit moves up, may be far larger. So the next batch is smaller.
        if (error instanceof TooSlowError) settlement.bytes = settlement.bytes * 8 + BATCH_BYTES_TARGET / 64;
        if (!(error instanceof UnstorableError)) this.holder.failed(error);
        else if (alone)
          settlement = this.settlementOf(
            leased,
            beginAttempt(stage, exchange, { parcel, ageMs: 0, tenantId, gate, wait }),
            this.buried(job, { reason: 'unstorable', detail: error.message }),
          );
        // One refused row fails its whole batch, so each job then tries by itself.
        else alone = true;
      }
    }
  }

  /** Stops trying to commit. */
  abandon(): void {
    this.abandoned = true;
  }

  private async commit(settlements: LinedSettlement[]): Promise<Settled[]> {
    // Another replica may have found a capped gate full, and left what waits there to whoever frees a place.
    const lines = new Map(settlements.map(({ line }) => [line.gate, line]));
    const capped = [...lines.values()].filter(
      ({ gate }) => this.processor.admit(gate).concurrency !== undefined,
    );
    const watched = capped.flatMap((line) => [line, { ...line, gate: twinOf(line.gate) }]);
    const { settled, remaining } = await this.store.settle(settlements, watched);
    for (const { line, dueInMs } of remaining) this.holder.expect(line, dueInMs);
    return settled;
  }

  private outcomeOfError(job: Job<Body, Notes>, error: unknown): Outcome<Notes> {
    if (error instanceof UnavailableError) {
      const progress = { ...job.progress, interrupted: job.interrupted };
      return { kind: 'waiting', delayMs: UNAVAILABLE_DELAY_MS, wait: UNAVAILABLE, progress };
    }
    const { tenant_id, traceparent } = job.parcel;
    const stack = error instanceof Error ? error.stack : undefined;
    this.log.error('a job threw', { tenant_id, trace_id: traceIdOf(traceparent), stack });
    return this.buried(job, { reason: 'internal_error', detail: messageOf(error) });
  }

  private buried({ parcel, progress }: Job<Body, Notes>, cause: Cause): Outcome<Notes> {
    const errors = [...progress.failures, failureOf(cause)];
    const shipments = [bury(this.options.stage, parcel, cause, errors)];
    return { kind: 'finished', ending: failedEnding(cause, errors), shipments };
  }

  private settlementOf(leased: LeasedJob, span: Span, outcome: Outcome<Notes>): LinedSettlement {
    const { lane, fence, line, bytes, parcel } = leased;
    endAttempt(span, outcome);
    if (outcome.kind === 'finished') {
      const { restMs = 0, effects, shipments } = outcome;
      const ending = {
        id: parcel.id,
        replay: parcel.replay,
        tenantId: line.tenantId,
        json: JSON.stringify(outcome.ending),
      };
      this.holder.shipping(line.tenantId, shipments.length);
      const outbox = shipments.map((shipment) => this.outbox.rowOf(shipment));
      return { lane, fence, line, bytes, finished: true, delayMs: restMs, ending, effects, outbox };
    }
    const { delayMs, gate, wait = { kind: 'turn' } } = outcome;
    const stored: StoredProgress = {
      ...(outcome.progress ?? leased.progress),
      wait: { ...wait, sinceMs: Date.now() },
    };
    return {
      lane,
      fence,
      line,
      bytes,
      finished: false,
      delayMs,
      gate,
      progress: JSON.stringify(stored),
      outbox: [],
    };
  }

  private followUp(
    { tenantId, parcel }: Job<Body, Notes>,
    settlement: Settlement,
    settled: Settled | undefined,
  ): void {
    this.outbox.wakeFor(settlement.outbox);
    if (settled?.kind !== 'lost') announceCommit(settlement.effects ?? []);
    if (settled?.kind === 'released')
      this.holder.expect({ gate: settled.gate, tenantId, bulk: settled.bulk }, settlement.delayMs);
    if (settled?.kind === 'lost') {
      this.log.warn('a result was discarded: its lease had ended', {
        tenant_id: tenantId,
        trace_id: traceIdOf(parcel.traceparent),
      });
    }
  }
}
