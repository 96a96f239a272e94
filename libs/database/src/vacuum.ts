import { messageOf } from '#concurrency';
import { createLog } from '#telemetry';
import type { Database } from './database.js';
import { type Statement, statement } from './statement.js';

const DEAD_ROWS_PER_VACUUM = 4000;

/** A vacuum reads whole indexes, which a backlog makes long. So it may run for a twentieth of the time at most. */
const REST_PER_RUN_TIME = 19;
const REST_MAX_MS = 30_000;

const log = createLog('database');

/**
 * Vacuums a queue table as its rows die. Autovacuum comes once a minute at best, and until then every reader steps
 * over the dead rows and every writer takes new pages.
 */
export class Vacuum {
  private readonly vacuum: Statement;
  private deadRows = 0;
  private restUntilMs = 0;

  constructor(
    private readonly database: Database,
    table: string,
  ) {
    this.vacuum = statement(`VACUUM (SKIP_LOCKED, TRUNCATE false, PARALLEL 0) ${table}`);
  }

  noteDeadRows(count: number): void {
    this.deadRows += count;
    if (this.deadRows < DEAD_ROWS_PER_VACUUM || performance.now() < this.restUntilMs) return;
    this.deadRows = 0;
    this.restUntilMs = Infinity;
    void this.run().then((tookMs) => {
      this.restUntilMs = performance.now() + Math.min(tookMs * REST_PER_RUN_TIME, REST_MAX_MS);
    });
  }

  /** Returns how many milliseconds it took, and never fails. */
  async run(): Promise<number> {
    const startedAtMs = performance.now();
    await this.database
      .run(this.vacuum)
      .catch((error: unknown) => log.debug('a vacuum was left to autovacuum', { error: messageOf(error) }));
    return performance.now() - startedAtMs;
  }
}
