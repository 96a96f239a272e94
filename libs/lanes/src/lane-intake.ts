import type { z } from 'zod';
import type { Arrival } from '#broker';
import { Batcher, messageOf, patienceMs, type Soon, UnavailableError } from '#concurrency';
import { faultIn, flatten, LIMITS, type Parcel, type Shipment, type Stage } from '#contracts';
import { UnstorableError } from '#database';
import type { Outbox } from '#outbox';
import { traceIdOf } from '#telemetry';
import { bury, buryUnreadable } from './burial.js';
import type { Acceptance, Line, NewJob, Placement } from './job.js';

/** A parcel from outside may carry any text where these belong. It is then simply not found by it. */
const TRACE_ID = /^[\da-f]{32}$/;
const SEARCHABLE_ID = new RegExp(`^[!-~]{1,${LIMITS.platformIdLength}}$`);

/** What one service sent at once comes by several shards, a moment apart. */
const OTHER_SHARDS_MS = 4;
const SATURATED_OTHER_SHARDS_MS = 30;

function ifMatching(pattern: RegExp, text: string | undefined): string | undefined {
  return text !== undefined && pattern.test(text) ? text : undefined;
}

export function jobOf(parsed: Parcel, parcel: string, place: Line & Placement): NewJob {
  const { id, replay, lane } = parsed;
  const traceId = ifMatching(TRACE_ID, traceIdOf(parsed.traceparent));
  const [botId, chatId, phone] = [place.botId, place.chatId, place.phone].map((text) =>
    ifMatching(SEARCHABLE_ID, text),
  );
  const { gate, tenantId, bulk, fingerprint, countedIn, unpaced, overQuota } = place;
  return {
    id,
    replay,
    lane,
    parcel,
    parsed,
    gate,
    tenantId,
    bulk,
    traceId,
    botId,
    chatId,
    phone,
    fingerprint,
    countedIn,
    unpaced,
    overQuota,
  };
}

/** Puts new work at the tail of its lanes. */
export class LaneIntake {
  private readonly batcher: Batcher<NewJob[], Acceptance[]>;

  constructor(
    private readonly stage: Stage,
    private readonly shardCount: number,
    private readonly outbox: Outbox,
    private readonly store: (jobs: NewJob[]) => Promise<Acceptance[]>,
  ) {
    this.batcher = new Batcher(
      async (groups) => {
        const fresh = await store(flatten(groups));
        return groups.map(({ length }) => fresh.splice(0, length));
      },
      { bytesOf: (jobs) => jobs.reduce((bytes, { parcel }) => bytes + parcel.length, 0) },
    );
  }

  /** The jobs commit together, in order. */
  enqueue(jobs: NewJob[]): Promise<Acceptance[]> {
    return this.batcher
      .add(jobs, jobs.length > 1 ? this.patienceForShardsMs() : 0)
      .catch((error: unknown) => {
        // The refused row may be another caller's.
        if (error instanceof UnstorableError) return this.store(jobs);
        throw error;
      });
  }

  /**
   * Stores a batch from the broker. What cannot be a job becomes a dead letter, and blocks nothing. `sift` sees the
   * rest first, and returns those to store; one that it changes must be a new object. It may see a parcel twice.
   */
  async accept<Body extends { tenant_id: string }>(
    arrivals: Arrival[],
    schema: z.ZodType<Body>,
    place: (body: Body) => Soon<Placement>,
    sift?: (parcels: Parcel<Body>[]) => Promise<Parcel<Body>[]>,
  ): Promise<void> {
    const texts = new Map<Parcel<Body>, string>();
    const letters: Shipment[] = [];
    for (const arrival of arrivals) {
      if (!arrival.parcel) {
        letters.push(buryUnreadable(this.stage, arrival.text, arrival.fault));
        continue;
      }
      const { parcel, text } = arrival;
      const fault = faultIn(schema, parcel.body);
      if (fault === undefined) texts.set(parcel as Parcel<Body>, text);
      else letters.push(bury(this.stage, parcel, { reason: 'invalid_payload', detail: fault }));
    }
    const store = async (parcels: Parcel<Body>[]): Promise<void> => {
      const kept = sift ? await sift(parcels) : parcels;
      // `async`, or one that throws would leave the lookups of those before it with no one to hear them fail.
      const places = await Promise.all(kept.map(async ({ body }) => place(body)));
      const jobs = kept.map((parcel, index) =>
        jobOf(parcel, texts.get(parcel) ?? JSON.stringify(parcel), {
          tenantId: parcel.body.tenant_id,
          bulk: false,
          ...(places[index] as Placement),
        }),
      );
      if (jobs.length > 0) await this.enqueue(jobs);
    };
    letters.push(...(await this.storeOrBury([...texts.keys()], store)));
    if (letters.length > 0) await this.outbox.add(letters.map((letter) => this.outbox.rowOf(letter)));
  }

  /** The last shard has no other to wait for. A saturated thread waits even so, and its later batches are larger. */
  private patienceForShardsMs(): number {
    const isLast = this.batcher.size + 1 >= this.shardCount;
    return patienceMs(isLast ? 0 : OTHER_SHARDS_MS, SATURATED_OTHER_SHARDS_MS);
  }

  /** Halves a batch that Postgres refuses, or that the service's code throws at, until the parcel at fault stands alone. */
  private async storeOrBury<Body>(
    parcels: Parcel<Body>[],
    store: (parcels: Parcel<Body>[]) => Promise<void>,
  ): Promise<Shipment[]> {
    const [first] = parcels;
    if (!first) return [];
    try {
      await store(parcels);
      return [];
    } catch (error) {
      if (error instanceof UnavailableError) throw error;
      if (parcels.length === 1) {
        const reason = error instanceof UnstorableError ? 'unstorable' : 'internal_error';
        return [bury(this.stage, first, { reason, detail: messageOf(error) })];
      }
      const half = Math.ceil(parcels.length / 2);
      return [
        ...(await this.storeOrBury(parcels.slice(0, half), store)),
        ...(await this.storeOrBury(parcels.slice(half), store)),
      ];
    }
  }
}
