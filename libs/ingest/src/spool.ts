import { Injectable } from '@nestjs/common';
import { StandstillWatch, within } from '#concurrency';
import { Database, type Migration, sqlMigration, type Statement, statement, typedColumns } from '#database';
import { Outbox, type OutboxRow } from '#outbox';
import { Counter, createLog, OutageLog } from '#telemetry';

/** A Postgres slower than this counts as down. With the wait for a confirm, it still fits a webhook's time. */
const LOOKUP_TIMEOUT_MS = 1400;
const WRITE_TIMEOUT_MS = 2000;

/** After a lookup that hung, webhooks go on for this long without waiting for another. */
const SKIP_LOOKUPS_MS = 3000;

/** A lookup that fails after its process stood still this long says nothing about Postgres. */
const STANDSTILL_MS = 500;

const spooled = new Counter('relevo_spooled_total', 'Events written to the spool instead of the broker', [
  'tenant_id',
]);

export function spoolMigration(schema: string): Migration {
  return sqlMigration('Spool1798156800003', `CREATE INDEX outbox_by_lane ON ${schema}.outbox (lane)`);
}

/** Where events wait while the broker is away. It is an ingest service's outbox, so the same relay drains it. */
@Injectable()
export class Spool {
  private readonly outage = new OutageLog(createLog('ingest'), 'looking at the spool');
  private readonly selectWaiting: Statement<{ lane: string }>;
  private skipUntilMs = 0;

  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
  ) {
    this.selectWaiting = statement(`SELECT DISTINCT lane FROM ${outbox.schema}.outbox WHERE lane = ANY ($1)`);
  }

  /** Which of their conversations still have rows here, from any replica. Without Postgres, none is known to. */
  async waitingAmong(rows: readonly OutboxRow[], mayAskAgain = true): Promise<Set<string>> {
    const startedAtMs = performance.now();
    if (startedAtMs < this.skipUntilMs) return new Set();
    const standstills = new StandstillWatch();
    try {
      const waiting = await within(
        LOOKUP_TIMEOUT_MS,
        'Postgres',
        this.database.run(this.selectWaiting, typedColumns(rows, { lane: 'uuid' })),
      );
      this.outage.succeeded();
      return new Set(waiting.map(({ lane }) => lane));
    } catch (error) {
      const tookMs = performance.now() - startedAtMs;
      if (mayAskAgain && standstills.longestMs > STANDSTILL_MS) return this.waitingAmong(rows, false);
      this.outage.failed(error);
      if (tookMs > LOOKUP_TIMEOUT_MS / 2) this.skipUntilMs = performance.now() + SKIP_LOOKUPS_MS;
      return new Set();
    } finally {
      standstills.stop();
    }
  }

  async add(rows: OutboxRow[]): Promise<void> {
    await within(WRITE_TIMEOUT_MS, 'Postgres', this.outbox.add(rows));
    // Postgres answers, and there is now something to overtake.
    this.skipUntilMs = 0;
    for (const { tenantId } of rows) spooled.inc({ tenant_id: tenantId ?? '' });
  }
}
