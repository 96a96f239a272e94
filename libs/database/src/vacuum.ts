import { messageOf } from '#concurrency';
import { createLog } from '#telemetry';
import type { Database } from './database.js';
import { type Statement, statement } from './statement.js';

const DEAD_ROWS_PER_VACUUM = 4000;

const log = createLog('database');

/**
 * Vacuums a queue table as its rows die. Autovacuum comes once a minute at best, and until then every reader steps
 * over the dead rows and every writer takes new pages.
 */
export class Vacuum {
  private readonly vacuum: Statement;
  private deadRows = 0;
  private running = false;

  constructor(
    private readonly database: Database,
    table: string,
  ) {
    this.vacuum = statement(`VACUUM (SKIP_LOCKED, TRUNCATE false, PARALLEL 0) ${table}`);
  }

  noteDeadRows(count: number): void {
    this.deadRows += count;
    if (this.deadRows < DEAD_ROWS_PER_VACUUM || this.running) return;
    this.deadRows = 0;
    this.running = true;
    void this.database
      .run(this.vacuum)
      .catch((error: unknown) => log.debug('a vacuum was left to autovacuum', { error: messageOf(error) }))
      .finally(() => (this.running = false));
  }
}
