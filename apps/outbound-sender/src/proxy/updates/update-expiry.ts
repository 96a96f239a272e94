import { type BeforeApplicationShutdown, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { BATCH_BYTES_TARGET, Pump } from '#concurrency';
import { type Cause, DAY_MS, UPDATE_LIMITS } from '#contracts';
import { Database, type Statement, statement } from '#database';
import { bury } from '#lanes';
import { Outbox } from '#outbox';
import { createLog, OutageLog } from '#telemetry';
import { SCHEMA } from '../../schema.js';
import { eventParcelOf, removeUpdate } from './update-log.js';

const { keptMs, pendingPerBot, perPoll } = UPDATE_LIMITS;

const INTERVAL_MS = 5000;
const PAUSE_MS = 20;
const ROWS_PER_STEP = 500;

interface Row {
  log: string;
  position: string;
  parcel: string;
}

function firstOf(rows: string): Statement<Row> {
  return statement(`
    SELECT log, position, parcel FROM (
      SELECT *, sum(octet_length(parcel)) OVER (ROWS UNBOUNDED PRECEDING) - octet_length(parcel) AS bytes_before
      FROM (${rows} LIMIT ${ROWS_PER_STEP}) first
    ) sized WHERE bytes_before < ${BATCH_BYTES_TARGET}`);
}

const TOO_OLD = firstOf(`
  SELECT log, position, parcel FROM ${SCHEMA}.updates
  WHERE written_at < now() - interval '${keptMs} ms' ORDER BY written_at, position`);

/** Only a log whose positions span more than the limit is counted. The first few that have ids are in the bot's hands. */
const TOO_MANY = firstOf(`
  SELECT u.log, u.position, u.parcel FROM ${SCHEMA}.update_logs l,
  LATERAL (
    SELECT position FROM ${SCHEMA}.updates
    WHERE log = l.key AND l.last_position - (SELECT min(position) FROM ${SCHEMA}.updates WHERE log = l.key) >= ${pendingPerBot}
    ORDER BY position DESC OFFSET ${pendingPerBot} LIMIT 1
  ) edge,
  LATERAL (
    SELECT * FROM ${SCHEMA}.updates WHERE log = l.key AND position <= edge.position
      AND (update_id IS NULL OR position >= (
        SELECT position FROM ${SCHEMA}.updates WHERE log = l.key ORDER BY position OFFSET ${perPoll} LIMIT 1
      ))
    ORDER BY position LIMIT ${ROWS_PER_STEP}
  ) u WHERE l.last_position > ${pendingPerBot}`);

const LIMITS: [Statement<Row>, Cause][] = [
  [TOO_OLD, { reason: 'update_expired', detail: `the bot did not take it within ${keptMs / DAY_MS} days` }],
  [TOO_MANY, { reason: 'update_log_full', detail: `the bot had ${pendingPerBot} newer updates to take` }],
];

/** Makes dead letters of the updates that a log can keep no longer. Any number of replicas may run it at once. */
@Injectable()
export class UpdateExpiry implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly limits = LIMITS.map(([select, cause]) => ({ select, cause, dueAtMs: 0 }));
  private readonly pump = new Pump(
    () => this.expire(),
    new OutageLog(createLog('outbound-sender'), 'expiring updates'),
    INTERVAL_MS,
  );

  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
  ) {}

  onApplicationBootstrap(): void {
    this.pump.start();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.pump.stop();
  }

  /** Each limit has its own pace, since the edge of a full log is slow to find. */
  private async expire(): Promise<number> {
    for (const limit of this.limits) {
      if (limit.dueAtMs > performance.now()) continue;
      const hasMore = await this.buryBatch(limit.select, limit.cause);
      limit.dueAtMs = performance.now() + (hasMore ? PAUSE_MS : INTERVAL_MS);
    }
    return Math.min(...this.limits.map(({ dueAtMs }) => dueAtMs)) - performance.now();
  }

  /** Says whether the batch was full. */
  private async buryBatch(select: Statement<Row>, cause: Cause): Promise<boolean> {
    const rows = await this.database.run(select);
    if (rows.length === 0) return false;
    await this.outbox.add(
      rows.map((row) => this.outbox.rowOf(bury('router', eventParcelOf(row), cause))),
      rows.map(({ log, position }) => removeUpdate({ log, position: Number(position) })),
    );
    const bytes = rows.reduce((sum, { parcel }) => sum + Buffer.byteLength(parcel), 0);
    return rows.length === ROWS_PER_STEP || bytes >= BATCH_BYTES_TARGET;
  }
}
