import { Injectable } from '@nestjs/common';
import { Pump, Routine } from '#concurrency';
import { Database, statement } from '#database';
import { createLog, Gauge, OutageLog, postCensus } from '#telemetry';
import { SCHEMA } from './schema.js';

/** Counting costs more with more letters, so it is done less often. */
const REST_MIN_MS = 2000;
const INTERVAL_MS = 10_000;
const LETTERS_PER_REST_MS = 10;

const COUNT_OPEN = statement<{ tenant_id: string; letters: number }>(`
  SELECT coalesce(tenant_id, '') AS tenant_id, count(*)::int AS letters
  FROM ${SCHEMA}.dead_letters WHERE status = 'open' GROUP BY dead_letters.tenant_id`);

const open = new Gauge('relevo_dead_letters_open', 'Dead letters that no one has retried or discarded', [
  'tenant_id',
]);

/** A counter cannot show its first step or survive a restart, so alerts rest on this count instead. */
@Injectable()
export class DeadLetterCensus extends Routine {
  protected readonly pump = new Pump(
    () => this.count(),
    new OutageLog(createLog('dlq-inspector'), 'counting dead letters'),
    INTERVAL_MS,
  );

  constructor(private readonly database: Database) {
    super();
  }

  private async count(): Promise<number> {
    const rows = await this.database.run(COUNT_OPEN);
    open.report(
      this,
      rows.map(({ tenant_id, letters }) => [{ tenant_id }, letters]),
      3 * INTERVAL_MS,
    );
    postCensus(
      'dead letters',
      rows.map(({ tenant_id, letters }) => ({ of: tenant_id, count: letters })),
      3 * INTERVAL_MS,
    );
    const total = rows.reduce((sum, { letters }) => sum + letters, 0);
    return Math.min(REST_MIN_MS + total / LETTERS_PER_REST_MS, INTERVAL_MS);
  }
}
