import { Inject, Injectable } from '@nestjs/common';
import { Pump, Routine } from '#concurrency';
import { Database, unprepared } from '#database';
import { SETTINGS, type Settings } from '#settings';
import { createLog, OutageLog } from '#telemetry';
import { BROADCASTS, RECIPIENTS } from './tables.js';

const ROWS_PER_DELETE = 2000;
const PAUSE_MS = 20;
const INTERVAL_MAX_MS = 60_000;

const SWEEP = unprepared<object>(`
  WITH expired AS (
    SELECT id FROM ${BROADCASTS} WHERE expires_at <= now() ORDER BY expires_at LIMIT 1 FOR UPDATE SKIP LOCKED
  ), recipients AS (
    DELETE FROM ${RECIPIENTS} WHERE message_id = ANY (ARRAY(
      SELECT message_id FROM ${RECIPIENTS} WHERE broadcast_id = (TABLE expired) ORDER BY status, position LIMIT ${ROWS_PER_DELETE}
    )) RETURNING 1
  ), emptied AS (
    DELETE FROM ${BROADCASTS} WHERE id = (TABLE expired) AND NOT EXISTS (TABLE recipients)
  ) TABLE expired`);

/** Deletes expired broadcasts and abandoned drafts, their recipients first and a few at a time. */
@Injectable()
export class BroadcastSweeper extends Routine {
  protected readonly pump = new Pump(
    () => this.sweep(),
    new OutageLog(createLog('retention'), 'deleting expired broadcasts'),
    5000,
  );

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly database: Database,
  ) {
    super();
  }

  private async sweep(): Promise<number> {
    const hadWork = (await this.database.run(SWEEP)).length > 0;
    return hadWork ? PAUSE_MS : Math.min(INTERVAL_MAX_MS, this.settings.RELEVO_KEEP_FINISHED / 2);
  }
}
