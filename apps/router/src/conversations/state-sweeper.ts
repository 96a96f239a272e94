import { Injectable } from '@nestjs/common';
import { Pump, Routine } from '#concurrency';
import { Database, statement } from '#database';
import { createLog, OutageLog } from '#telemetry';
import { SCHEMA } from '../schema.js';

const ROWS_PER_SWEEP = 1000;
const PAUSE_MS = 20;
const INTERVAL_MS = 10_000;

// The version stays: the state has read as empty since it expired, so nothing changes for a reader.
const SWEEP = statement<{ count: number }>(`
  WITH swept AS (
    UPDATE ${SCHEMA}.conversations SET state = NULL, state_expires_at = NULL WHERE id = ANY (ARRAY(
      SELECT id FROM ${SCHEMA}.conversations WHERE state_expires_at <= now()
      ORDER BY state_expires_at LIMIT ${ROWS_PER_SWEEP} FOR UPDATE SKIP LOCKED
    )) RETURNING 1
  ) SELECT count(*)::int FROM swept`);

/** Removes state that has expired. Any number of replicas may run it at once. */
@Injectable()
export class StateSweeper extends Routine {
  protected readonly pump = new Pump(
    () => this.sweep(),
    new OutageLog(createLog('retention'), 'removing expired state'),
    5000,
  );

  constructor(private readonly database: Database) {
    super();
  }

  private async sweep(): Promise<number> {
    const [row] = await this.database.run(SWEEP, []);
    return row?.count === ROWS_PER_SWEEP ? PAUSE_MS : INTERVAL_MS;
  }
}
