import type { BeforeApplicationShutdown, OnApplicationBootstrap } from '@nestjs/common';
import { Pump } from '#concurrency';
import { createLog, OutageLog } from '#telemetry';
import type { Database } from './database.js';
import { type Statement, statement } from './statement.js';

/** Small deletes with a pause between them, so that catching up never holds up live work. */
const ROWS_PER_STEP = 2000;
const PAUSE_MS = 20;
const INTERVAL_MAX_MS = 60_000;

/** A table whose rows expire, and the indexed column that dates them. */
export interface Expiring {
  /** With its schema. */
  table: string;
  column: string;
  /** Fewer, for a table whose rows each take many others with them. */
  rowsPerStep?: number;
}

/** Deletes rows once they are older than `keepMs`. Any number of replicas may run it at once. */
export class Retention implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly deletes: Statement<{ has_more: boolean }>[];
  private readonly pump = new Pump(
    () => this.expire(),
    new OutageLog(createLog('retention'), 'deleting expired rows'),
    5000,
  );

  constructor(
    private readonly database: Database,
    tables: Expiring[],
    private readonly keepMs: number,
  ) {
    this.deletes = tables.map(({ table, column, rowsPerStep = ROWS_PER_STEP }) =>
      statement(`
        WITH expired AS (
          DELETE FROM ${table} WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM ${table} WHERE ${column} < now() - $1::float8 * interval '1 ms'
            ORDER BY ${column} LIMIT ${rowsPerStep} FOR UPDATE SKIP LOCKED
          )) RETURNING 1
        ) SELECT count(*) = ${rowsPerStep} AS has_more FROM expired`),
    );
  }

  onApplicationBootstrap(): void {
    this.pump.start();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.pump.stop();
  }

  private async expire(): Promise<number> {
    for (const expire of this.deletes) {
      const [row] = await this.database.run(expire, [this.keepMs]);
      if (row?.has_more) return PAUSE_MS;
    }
    return Math.min(INTERVAL_MAX_MS, this.keepMs / 2);
  }
}
