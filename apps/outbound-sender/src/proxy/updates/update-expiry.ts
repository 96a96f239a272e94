import { Injectable } from '@nestjs/common';
import { BATCH_BYTES_TARGET, Pump, Routine } from '#concurrency';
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

/** Only these are worth counting. */
const SELECT_SPANNING = statement<{ key: string }>(`
  SELECT key FROM ${SCHEMA}.update_logs l WHERE last_position > ${pendingPerBot}
    AND last_position - (SELECT min(position) FROM ${SCHEMA}.updates WHERE log = l.key) >= ${pendingPerBot}`);

/** Of one log. The first few that have ids are in the bot's hands. */
const TOO_MANY = firstOf(`
  SELECT log, position, parcel FROM ${SCHEMA}.updates WHERE log = $1
    AND position <= (SELECT position FROM ${SCHEMA}.updates WHERE log = $1 ORDER BY position DESC OFFSET ${pendingPerBot} LIMIT 1)
    AND (update_id IS NULL OR position >= (
      SELECT position FROM ${SCHEMA}.updates WHERE log = $1 ORDER BY position OFFSET ${perPoll} LIMIT 1
    ))
  ORDER BY position`);

const EXPIRED: Cause = {
  reason: 'update_expired',
  detail: `the bot did not take it within ${keptMs / DAY_MS} days`,
};
const LOG_FULL: Cause = {
  reason: 'update_log_full',
  detail: `the bot had ${pendingPerBot} newer updates to take`,
};

/** Makes dead letters of the updates that a log can keep no longer. Any number of replicas may run it at once. */
@Injectable()
export class UpdateExpiry extends Routine {
  private readonly limits = [
    { buryBatch: () => this.buryBatch(TOO_OLD, EXPIRED), dueAtMs: 0 },
    { buryBatch: () => this.trimNextLog(), dueAtMs: 0 },
  ];
  /** Those still to be counted in this round. */
  private spanningLogs: string[] = [];
  protected readonly pump = new Pump(
    () => this.expire(),
    new OutageLog(createLog('outbound-sender'), 'expiring updates'),
    INTERVAL_MS,
  );

  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
  ) {
    super();
  }

  /** Each limit has its own pace, since the edge of a full log is slow to find. */
  private async expire(): Promise<number> {
    for (const limit of this.limits) {
      if (limit.dueAtMs > performance.now()) continue;
      const hasMore = await limit.buryBatch();
      limit.dueAtMs = performance.now() + (hasMore ? PAUSE_MS : INTERVAL_MS);
    }
    return Math.min(...this.limits.map(({ dueAtMs }) => dueAtMs)) - performance.now();
  }

  /** One log a statement, since each is walked to its edge. Says whether the round goes on. */
  private async trimNextLog(): Promise<boolean> {
    if (this.spanningLogs.length === 0)
      this.spanningLogs = (await this.database.run(SELECT_SPANNING)).map(({ key }) => key);
    const log = this.spanningLogs.shift();
    if (log !== undefined && (await this.buryBatch(TOO_MANY, LOG_FULL, [log]))) this.spanningLogs.push(log);
    return this.spanningLogs.length > 0;
  }

  /** Says whether the batch was full. */
  private async buryBatch(select: Statement<Row>, cause: Cause, values: unknown[] = []): Promise<boolean> {
    const rows = await this.database.run(select, values);
    if (rows.length === 0) return false;
    await this.outbox.add(
      rows.map((row) => this.outbox.rowOf(bury('router', eventParcelOf(row), cause))),
      rows.map(({ log, position }) => removeUpdate({ log, position: Number(position) })),
    );
    const bytes = rows.reduce((sum, { parcel }) => sum + Buffer.byteLength(parcel), 0);
    return rows.length === ROWS_PER_STEP || bytes >= BATCH_BYTES_TARGET;
  }
}
