import { randomUUID } from 'node:crypto';
import type { OnApplicationBootstrap, OnApplicationShutdown } from '@nestjs/common';
import type { Broker } from '#broker';
import { Pump } from '#concurrency';
import type { Exchange, Shipment } from '#contracts';
import { columns, type Database, type Statement, statement, textArray } from '#database';
import { createLog, OutageLog } from '#telemetry';

const LEASE_MS = 5000;
const CONFIRM_TIMEOUT_MS = 4000;
const ROWS_PER_SHARD_MAX = 500;
const BYTES_PER_SHARD_MAX = 2 * 1024 * 1024;

/** Writers wake the relay; this only finds rows that a dead replica left. */
const SWEEP_INTERVAL_MS = 2000;
const STEPS_AT_SHUTDOWN_MAX = 5;

/** A shipment in the form that the outbox stores and the broker takes. */
export interface OutboxRow {
  shard: number;
  exchange: Exchange;
  lane: string;
  tenantId: string | null;
  parcel: string;
}

type RelayedRow = Pick<OutboxRow, 'shard' | 'exchange' | 'lane' | 'parcel'> & { position: string };

/** The values that `insertIntoOutbox` takes. */
export function outboxColumns(rows: readonly OutboxRow[]): unknown[] {
  return [
    ...columns(rows, 'shard', 'exchange', 'lane', 'tenantId'),
    textArray(rows.map(({ parcel }) => parcel)),
  ];
}

/**
 * An INSERT to embed in the statement that makes the change which the rows announce. Its five values start at
 * `$firstParameter`; `condition` may test `n`, a row's number from 1.
 */
export function insertIntoOutbox(schema: string, firstParameter: number, condition = 'true'): string {
  const arrays = ['smallint', 'text', 'uuid', 'text', 'text'].map(
    (type, index) => `$${firstParameter + index}::${type}[]`,
  );
  return `
    INSERT INTO ${schema}.outbox (shard, exchange, lane, tenant_id, parcel)
    SELECT shard, exchange, lane, tenant_id, parcel
    FROM unnest(${arrays.join(', ')}) WITH ORDINALITY AS shipment (shard, exchange, lane, tenant_id, parcel, n)
    WHERE ${condition} ORDER BY n`;
}

/** Splits rows into the runs that can each go as one AMQP message, keeping their order. */
export function byDestination<Row extends Pick<OutboxRow, 'shard' | 'exchange'>>(
  rows: readonly Row[],
): [Row, ...Row[]][] {
  const groups = new Map<string, [Row, ...Row[]]>();
  for (const row of rows) {
    const key = `${row.exchange} ${row.shard}`;
    if (!groups.get(key)?.push(row)) groups.set(key, [row]);
  }
  return [...groups.values()];
}

/**
 * A service's outbox table and its relay. Every batch is the lowest rows that remain, and rows are deleted only
 * after their confirm, so first arrivals are in order even if a frozen relay wakes and repeats a batch.
 */
export class Outbox implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly relayId = randomUUID();
  private readonly pump: Pump;
  private readonly insertRows: Statement;
  private readonly exchangeRows: Statement<RelayedRow>;
  private confirmed: RelayedRow[] = [];

  constructor(
    private readonly database: Database,
    private readonly broker: Broker,
    readonly schema: string,
  ) {
    this.pump = new Pump(
      () => this.relay(),
      new OutageLog(createLog('outbox'), `relaying the outbox of ${schema}`),
    );
    this.insertRows = statement(insertIntoOutbox(schema, 1));
    this.exchangeRows = statement(
      `SELECT shard, position, exchange, lane, parcel FROM ${schema}.relay_outbox($1, $2, $3, $4, $5, $6)`,
    );
    broker.publisher.onAvailable(() => this.wake());
  }

  rowOf({ exchange, parcel }: Shipment): OutboxRow {
    const { lane, tenant_id: tenantId } = parcel;
    return { shard: this.broker.shardOf(lane), exchange, lane, tenantId, parcel: JSON.stringify(parcel) };
  }

  async add(rows: readonly OutboxRow[]): Promise<void> {
    await this.database.run(this.insertRows, outboxColumns(rows));
    this.wake();
  }

  /** To be called after committing rows through `insertIntoOutbox`. */
  wake(): void {
    this.pump.wake();
  }

  onApplicationBootstrap(): void {
    this.pump.start();
  }

  /** Sends what the last jobs wrote and frees the leases, so that the next replica need not wait for them. */
  async onApplicationShutdown(): Promise<void> {
    await this.pump.stop();
    for (let step = 0; step < STEPS_AT_SHUTDOWN_MAX; step += 1) {
      if ((await this.relay().catch(() => Infinity)) > 0) return;
    }
  }

  private async relay(): Promise<number> {
    const { publisher } = this.broker;
    if (!publisher.available) return SWEEP_INTERVAL_MS;

    const bounds = [this.relayId, LEASE_MS, ROWS_PER_SHARD_MAX, BYTES_PER_SHARD_MAX];
    const rows = await this.database.run(this.exchangeRows, [
      ...bounds,
      ...columns(this.confirmed, 'shard', 'position'),
    ]);
    this.confirmed = [];
    if (rows.length === 0) return SWEEP_INTERVAL_MS;

    // A replica with the wrong number of shards cannot publish, but it can write rows: the lane decides the queue.
    const routed = rows.map((row) => ({ row, exchange: row.exchange, shard: this.broker.shardOf(row.lane) }));
    const published = await Promise.allSettled(
      byDestination(routed).map(async (group) => {
        const [{ exchange, shard }] = group;
        await publisher.publish(
          exchange,
          shard,
          group.map(({ row }) => row.parcel),
          CONFIRM_TIMEOUT_MS,
        );
        this.confirmed.push(...group.map(({ row }) => row));
      }),
    );
    const failure = published.find((result) => result.status === 'rejected');
    if (failure) throw failure.reason;
    return 0;
  }
}
