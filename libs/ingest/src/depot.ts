import { Injectable } from '@nestjs/common';
import { Broker } from '#broker';
import { Batcher, patienceMs, UnavailableError } from '#concurrency';
import { groupBy, isOverBytes, LIMITS, MIB, type Shipment } from '#contracts';
import { Outbox, type OutboxRow } from '#outbox';
import { Refusal } from '#service';
import { SeenFilter } from './seen-filter.js';
import { Spool } from './spool.js';

/** Short enough to spool afterwards and still answer the webhook in time. */
const CONFIRM_TIMEOUT_MS = 1000;

/** Each batch costs every service behind it a round of commits, so a busy process starts them this far apart. */
const SPACING_MS = 25;
const SATURATED_SPACING_MS = 60;

/** A batch this large has little to gain by waiting, and the callers that wait for it send nothing meanwhile. */
const ENOUGH_EVENTS = 150;

/** While neither the broker nor Postgres answers, each caller gives up and tries again, but its event stays. */
const WAITING_BYTES_MAX = 64 * MIB;

export type Receipt = 'stored' | 'repeated';

/** Splits deposits into the runs that can each go as one AMQP message, keeping their order. */
function byDestination(deposits: readonly OutboxRow[]): [OutboxRow, ...OutboxRow[]][] {
  return [...groupBy(deposits, ({ exchange, shard }) => `${exchange} ${shard}`).values()];
}

/** Makes events durable, in the order that they arrived: in the broker if it can, in the spool if it must. */
@Injectable()
export class Depot {
  private readonly batcher = new Batcher<OutboxRow, Receipt | Error>((deposits) => this.flush(deposits), {
    bytesOf: ({ parcel }) => parcel.length,
  });
  private nextBatchAtMs = 0;
  private waitingBytes = 0;

  constructor(
    private readonly broker: Broker,
    private readonly outbox: Outbox,
    private readonly spool: Spool,
    private readonly filter: SeenFilter,
  ) {}

  /** Throws `UnavailableError` unless every shipment is safe. */
  async store(shipments: Shipment[]): Promise<Receipt[]> {
    const { deposits, bytes } = this.depositsOf(shipments);
    if (bytes > 0 && this.waitingBytes >= WAITING_BYTES_MAX)
      throw new UnavailableError('too many events are waiting to be stored');
    const isEnough = this.batcher.size + deposits.length >= ENOUGH_EVENTS;
    const waitMs = isEnough ? 0 : this.nextBatchAtMs - performance.now();
    this.waitingBytes += bytes;
    const results = await Promise.all(deposits.map((deposit) => this.batcher.add(deposit, waitMs))).finally(
      () => (this.waitingBytes -= bytes),
    );
    return results.map((result) => {
      if (result instanceof Error) throw result;
      return result;
    });
  }

  /** Each event of a body repeats what they share, so it stops as soon as they come to too much. */
  private depositsOf(shipments: Shipment[]): { deposits: OutboxRow[]; bytes: number } {
    let bytes = 0;
    const deposits = shipments.map((shipment) => {
      const deposit = this.outbox.rowOf(shipment);
      if (isOverBytes(deposit.parcel, LIMITS.eventBytes))
        throw new Refusal('too_large', `the event made from this body is over ${LIMITS.eventBytes} bytes`);
      if ((bytes += deposit.parcel.length) > LIMITS.eventsOfBodyBytes)
        throw new Refusal(
          'too_large',
          `the events made from this body are over ${LIMITS.eventsOfBodyBytes} bytes`,
        );
      return deposit;
    });
    return { deposits, bytes };
  }

  private async flush(deposits: OutboxRow[]): Promise<(Receipt | Error)[]> {
    // A lone caller, who sends the next event only after this one, would wait for nothing.
    this.nextBatchAtMs =
      deposits.length > 1 ? performance.now() + patienceMs(SPACING_MS, SATURATED_SPACING_MS) : 0;
    const [seen, spooledLanes] = await this.lookUp(deposits);
    const fresh = deposits.filter((_, index) => !seen[index]);

    // A conversation with rows in the spool goes on through it, or its later events would overtake them.
    const safe = await this.publish(fresh.filter(({ lane }) => spooledLanes && !spooledLanes.has(lane)));
    const rest = fresh.filter((deposit) => !safe.has(deposit));
    const failure =
      rest.length === 0 ? undefined : await this.spool.add(rest).catch((error: unknown) => error as Error);

    this.filter.remember((failure ? [...safe] : fresh).map(({ id }) => id));
    return deposits.map((deposit, index) =>
      seen[index] ? 'repeated' : failure && !safe.has(deposit) ? failure : 'stored',
    );
  }

  /** Which deposits are repeats and, unless the broker is away, which of their conversations wait in the spool. */
  private async lookUp(deposits: OutboxRow[]): Promise<[boolean[], Set<string> | undefined]> {
    const [seen, spooledLanes] = await Promise.all([
      this.filter.seen(deposits.map(({ id }) => id)),
      this.broker.publisher.available ? this.spool.waitingAmong(deposits) : undefined,
    ]);
    // The looks run side by side, so another replica may have spooled a repeat after the spool was read.
    const repeating = new Set(deposits.filter((_, index) => seen[index]).map(({ lane }) => lane));
    const mayOvertake = deposits.some(({ lane }, index) => !seen[index] && repeating.has(lane));
    // Added to the first, since a look that fails finds nothing.
    if (spooledLanes && mayOvertake)
      for (const lane of await this.spool.waitingAmong(deposits)) spooledLanes.add(lane);
    return [seen, spooledLanes];
  }

  /** Returns those that the broker confirmed. */
  private async publish(deposits: OutboxRow[]): Promise<Set<OutboxRow>> {
    const confirmed = new Set<OutboxRow>();
    await Promise.allSettled(
      byDestination(deposits).map(async (group) => {
        const [{ exchange, shard }] = group;
        await this.broker.publisher.publish(
          exchange,
          shard,
          group.map(({ parcel }) => parcel),
          CONFIRM_TIMEOUT_MS,
        );
        for (const deposit of group) confirmed.add(deposit);
      }),
    );
    return confirmed;
  }
}
