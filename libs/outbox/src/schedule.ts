import type { BeforeApplicationShutdown, OnApplicationBootstrap } from '@nestjs/common';
import { BATCH_BYTES_TARGET, Pump } from '#concurrency';
import { clamp, type Shipment } from '#contracts';
import { type Database, type Effect, effectWriter, type Statement, statement } from '#database';
import { createLog, OutageLog } from '#telemetry';
import type { Outbox, OutboxRow } from './outbox.js';

const ROWS_PER_STEP = 500;

/** How late a shipment can be when the replica that scheduled it is gone. */
const REST_MAX_MS = 1000;

/** Keeps a row that is due but locked from making the pump spin. */
const REST_MIN_MS = 5;

/** Many rows that are due at once leave no faster than they are taken in, or all else would queue behind them. */
const CROWDED_REST_MS = 200;

/** One with no time cancels. */
type Entry = { key: string; due_ms?: number } & Partial<Omit<OutboxRow, 'id'>>;

/**
 * Shipments that are to leave later, and so the service's one kind of timer. Until then each is a row, which holds
 * no memory and no place in a lane. Times are by Postgres's clock.
 */
export class Schedule implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly pump: Pump;
  private readonly release: Statement<{
    released: number;
    is_crowded: boolean | null;
    next_in_ms: number | null;
  }>;
  private readonly write: (entry: Entry) => Effect;
  private isCrowded = false;

  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
  ) {
    const { schema } = outbox;
    this.pump = new Pump(
      () => this.step(),
      new OutageLog(createLog('schedule'), `keeping the schedule of ${schema}`),
    );
    this.release = statement(`SELECT * FROM ${schema}.release_scheduled($1, $2)`);
    const latest = '(SELECT DISTINCT ON (key) * FROM effects ORDER BY key, n DESC) latest';
    this.write = effectWriter<Entry>({
      columns:
        'key uuid, due_ms float8, shard smallint, exchange text, lane uuid, "tenantId" text, parcel text',
      writes: [
        `DELETE FROM ${schema}.schedule WHERE key = ANY (ARRAY(SELECT key FROM ${latest} WHERE due_ms IS NULL))`,
        `INSERT INTO ${schema}.schedule (key, due_at, shard, exchange, lane, tenant_id, parcel)
         SELECT key, to_timestamp(due_ms / 1000), shard, exchange, lane, "tenantId", parcel
         FROM ${latest} WHERE due_ms IS NOT NULL ORDER BY n
         ON CONFLICT (key) DO UPDATE SET
           position = excluded.position, due_at = excluded.due_at, shard = excluded.shard,
           exchange = excluded.exchange, lane = excluded.lane, parcel = excluded.parcel`,
      ],
      committed: ({ due_ms = Infinity }) => this.expect(due_ms),
    });
  }

  /** Replaces whatever was scheduled under the key. */
  set(key: string, dueAtMs: number, shipment: Shipment): Effect {
    const { id: _id, ...row } = this.outbox.rowOf(shipment);
    return this.write({ key, due_ms: dueAtMs, ...row });
  }

  /** A shipment that has left is not called back, so its receiver must check that it still applies. */
  cancel(key: string): Effect {
    return this.write({ key });
  }

  /** To be called after committing a row by other means than `set`. */
  expect(dueAtMs: number): void {
    if (!this.isCrowded && dueAtMs < Date.now() + REST_MAX_MS) this.pump.wake();
  }

  onApplicationBootstrap(): void {
    this.pump.start();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.pump.stop();
  }

  private async step(): Promise<number> {
    const [row] = await this.database.run(this.release, [ROWS_PER_STEP, BATCH_BYTES_TARGET]);
    if (row?.released) this.outbox.wake();
    this.isCrowded = row?.is_crowded === true;
    if (this.isCrowded) return CROWDED_REST_MS;
    return clamp(row?.next_in_ms ?? REST_MAX_MS, REST_MIN_MS, REST_MAX_MS);
  }
}
