import { Pump, Routine } from '#concurrency';
import { createLog, OutageLog } from '#telemetry';
import type { Database } from './database.js';
import { microsOf, timeOfMicros } from './microseconds.js';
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
  /** A condition on the row `t`, for as long as which it outlives its time. */
  keptWhile?: string;
}

interface Step {
  has_more: boolean;
  /** The time of the last row that was kept, in microseconds. */
  passed: string | null;
}

function stepFor({
  table,
  column,
  rowsPerStep = ROWS_PER_STEP,
  keptWhile = 'false',
}: Expiring): Statement<Step> {
  return statement(`
    WITH old AS (
      SELECT ctid, ${column} AS dated, ${keptWhile} AS is_kept FROM ${table} t
      WHERE ${column} < now() - $1::float8 * interval '1 ms' AND ${column} > ${timeOfMicros('$2')}
      ORDER BY ${column} LIMIT ${rowsPerStep}
    ), expired AS (
      DELETE FROM ${table} WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM ${table} WHERE ctid = ANY (ARRAY(SELECT ctid FROM old WHERE is_kept IS NOT TRUE))
        FOR UPDATE SKIP LOCKED
      ))
    )
    SELECT count(*) = ${rowsPerStep} AS has_more, ${microsOf('max(dated) FILTER (WHERE is_kept)')} AS passed FROM old`);
}

/** Deletes rows once they are older than `keepMs`. Any number of replicas may run it at once. */
export class Retention extends Routine {
  private readonly steps: Statement<Step>[];
  /** How far this sweep has come in each table, so that no step reads again what an earlier one kept. */
  private readonly passed = new Map<Statement<Step>, string>();
  protected readonly pump = new Pump(
    () => this.expire(),
    new OutageLog(createLog('retention'), 'deleting expired rows'),
    5000,
  );

  constructor(
    private readonly database: Database,
    tables: Expiring[],
    private readonly keepMs: number,
  ) {
    super();
    this.steps = tables.map(stepFor);
  }

  private async expire(): Promise<number> {
    for (const step of this.steps) {
      const [row] = await this.database.run(step, [this.keepMs, this.passed.get(step) ?? 0]);
      if (row?.passed) this.passed.set(step, row.passed);
      if (row?.has_more) return PAUSE_MS;
    }
    this.passed.clear();
    return Math.min(INTERVAL_MAX_MS, this.keepMs / 2);
  }
}
