import type { z } from 'zod';
import type { Arrival } from '#broker';
import { Batcher } from '#concurrency';
import { check, formatProblems, type Parcel, type Shipment, type Stage } from '#contracts';
import { UnstorableError } from '#database';
import type { Outbox } from '#outbox';
import { bury, buryUnreadable } from './burial.js';
import type { Line, NewJob } from './job.js';

export function jobOf(parsed: Parcel, parcel: string, { gate, tenantId, bulk }: Line): NewJob {
  const { id, replay, lane } = parsed;
  return { id, replay, lane, parcel, parsed, gate, tenantId, bulk };
}

/** Puts new work at the tail of its lanes. */
export class LaneIntake {
  private readonly batcher: Batcher<NewJob[], boolean[]>;

  constructor(
    private readonly stage: Stage,
    private readonly outbox: Outbox,
    private readonly store: (jobs: NewJob[]) => Promise<boolean[]>,
  ) {
    this.batcher = new Batcher(
      async (groups) => {
        const fresh = await store(groups.flat());
        return groups.map(({ length }) => fresh.splice(0, length));
      },
      undefined,
      (jobs) => jobs.reduce((bytes, { parcel }) => bytes + parcel.length, 0),
    );
  }

  /** Says for each job whether it was new. The jobs commit together, in order. */
  enqueue(jobs: NewJob[]): Promise<boolean[]> {
    return this.batcher.add(jobs).catch((error: unknown) => {
      // The refused row may be another caller's.
      if (error instanceof UnstorableError) return this.store(jobs);
      throw error;
    });
  }

  /** Stores a batch from the broker. What cannot be a job becomes a dead letter, and blocks nothing. */
  async accept<Body extends { tenant_id: string }>(
    arrivals: Arrival[],
    schema: z.ZodType<Body>,
    gateOf: (body: Body) => string,
  ): Promise<void> {
    const jobs: NewJob[] = [];
    const letters: Shipment[] = [];
    for (const arrival of arrivals) {
      if (!arrival.parcel) {
        letters.push(buryUnreadable(this.stage, arrival.text, arrival.fault));
        continue;
      }
      const { parcel, text } = arrival;
      const body = check(schema, parcel.body);
      if (body.ok)
        jobs.push(
          jobOf(parcel, text, { gate: gateOf(body.value), tenantId: body.value.tenant_id, bulk: false }),
        );
      else
        letters.push(
          bury(this.stage, parcel, { reason: 'invalid_payload', detail: formatProblems(body.problems) }),
        );
    }
    letters.push(...(await this.enqueueOrBury(jobs)));
    if (letters.length > 0) await this.outbox.add(letters.map((letter) => this.outbox.rowOf(letter)));
  }

  /** Halves a batch that Postgres refuses until the job at fault stands alone. */
  private async enqueueOrBury(jobs: NewJob[]): Promise<Shipment[]> {
    const [first] = jobs;
    if (!first) return [];
    try {
      await this.enqueue(jobs);
      return [];
    } catch (error) {
      if (!(error instanceof UnstorableError)) throw error;
      if (jobs.length === 1) {
        return [
          bury(this.stage, first.parsed, {
            reason: 'unstorable',
            detail: error.message,
          }),
        ];
      }
      const half = Math.ceil(jobs.length / 2);
      return [
        ...(await this.enqueueOrBury(jobs.slice(0, half))),
        ...(await this.enqueueOrBury(jobs.slice(half))),
      ];
    }
  }
}
