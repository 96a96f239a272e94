import type { BeforeApplicationShutdown, OnApplicationBootstrap } from '@nestjs/common';
import { Pump } from '#concurrency';
import { createLog, OutageLog } from '#telemetry';
import type { Database } from './database.js';
import { type Statement, statement } from './statement.js';

/** Small deletes with a pause between them, so that catching up never holds up live work. */
const ROWS_PER_DELETE = 2000;
const PAUSE_MS = 20;
const INTERVAL_MAX_MS = 60_000;

/** A table whose rows expire, and the indexed column that dates them. */
export interface Expiring {
  table: string;
  column: string;
}

/** Deletes rows once they are older than `keepMs`. Any number of replicas may run it at once. */
export class Retention implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly deletes: Statement<{ count: number }>[];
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
    this.deletes = tables.map(({ table, column }) =>
      statement(`
        WITH expired AS (
          DELETE FROM ${table} WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM ${table} WHERE ${column} < now() - $1::float8 * interval '1 ms'
            ORDER BY ${column} LIMIT ${ROWS_PER_DELETE} FOR UPDATE SKIP LOCKED
          )) RETURNING 1
        ) SELECT count(*)::int FROM expired`),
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
      if (row?.count === ROWS_PER_DELETE) return PAUSE_MS;
    }
    return Math.min(INTERVAL_MAX_MS, this.keepMs / 2);
  }
}
