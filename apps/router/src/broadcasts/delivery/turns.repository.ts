import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type Cause, chunksOf, type RecipientStatus } from '#contracts';
import { columns, Database, statement, storableText, unprepared } from '#database';
import type { BroadcastRow } from '../broadcasts.repository.js';
import { BROADCASTS, RECIPIENTS } from '../tables.js';

const LEASE = "interval '5 seconds'";
const VERDICTS_PER_STATEMENT = 500;
const DETAIL_LENGTH_MAX = 500;

/** A broadcast that this replica holds for one step. Its writes take effect only while `fence` is still on it. */
export interface Turn extends Pick<
  BroadcastRow,
  'id' | 'tenant_id' | 'bot_id' | 'account_id' | 'topic' | 'metadata' | 'reason' | 'per_second'
> {
  fence: string;
  status: 'running' | 'paused' | 'cancelled';
  has_begun: boolean;
  /** JSON. */
  script: string;
  topic_cursor: string | null;
  is_listed: boolean;
  failures_in_a_row: number;
  claimed_at: Date;
  /** Since the claim of the step that last measured its rate. */
  elapsed_ms: number | null;
  /** How many of the tenant's broadcasts are running on its bot, itself included. */
  sharers: number;
}

/** A recipient's next status. */
export interface Verdict extends Partial<Cause> {
  message_id: string;
  status: RecipientStatus;
  /** Set when its message was taken back, and so has to be offered as a replay. */
  replay?: number;
}

/** What a step learnt. */
export interface Findings {
  restMs: number;
  per_second: number | null;
  failures_in_a_row: number;
  /** Pauses it. */
  halt?: Cause;
}

const CLAIM = statement<Turn>(`
  UPDATE ${BROADCASTS} b SET fence = $1, due_at = now() + ${LEASE}
  WHERE id = ANY (ARRAY(SELECT id FROM ${BROADCASTS} WHERE due_at <= now() ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED))
  RETURNING id, fence, tenant_id, bot_id, account_id, topic, script, metadata, status, reason, topic_cursor, is_listed,
    failures_in_a_row, per_second, send_at <= now() AS has_begun, now() AS claimed_at,
    date_part('epoch', now() - measured_at) * 1000 AS elapsed_ms, (
      SELECT count(*)::int FROM ${BROADCASTS} WHERE (tenant_id, bot_id) = (b.tenant_id, b.bot_id) AND finished_at IS NULL
        AND account_id IS NOT DISTINCT FROM b.account_id AND status = 'running' AND send_at <= now()
    ) AS sharers`);

const NEXT_DUE = statement<{ in_ms: number | null }>(`
  SELECT date_part('epoch', min(due_at) - now()) * 1000 AS in_ms FROM ${BROADCASTS}`);

const ESTIMATE = statement(`UPDATE ${BROADCASTS} SET total = $3 WHERE id = $1 AND fence = $2`);

const MARK_QUEUED = unprepared<{ message_id: string }>(`
  WITH held AS (UPDATE ${BROADCASTS} SET due_at = now() + ${LEASE} WHERE id = $1 AND fence = $2 AND status = 'running' RETURNING 1)
  UPDATE ${RECIPIENTS} SET status = 'queued', queued_at = now() WHERE message_id = ANY ($3) AND EXISTS (TABLE held)
  RETURNING message_id`);

const OF_ROW = 'array_position($3, message_id)';

/** A recipient is counted in the statement that gives it its last status, and so once. */
const RECORD = unprepared(`
  WITH held AS (
    SELECT id FROM ${BROADCASTS} WHERE id = $1 AND fence = $2 FOR UPDATE
  ), moved AS (
    UPDATE ${RECIPIENTS} SET
      status = ($4::text[])[${OF_ROW}], reason = ($5::text[])[${OF_ROW}], detail = ($6::text[])[${OF_ROW}],
      replay = coalesce(($7::int[])[${OF_ROW}], replay)
    WHERE message_id = ANY ($3::uuid[]) AND status NOT IN ('sent', 'failed', 'skipped') AND EXISTS (TABLE held)
    RETURNING status
  )
  UPDATE ${BROADCASTS} SET
    ${['sent', 'failed', 'skipped'].map((end) => `${end} = ${end} + (SELECT count(*) FROM moved WHERE status = '${end}')`).join(', ')}
  WHERE id = (TABLE held)`);

const hasAny = (status: RecipientStatus): string =>
  `(SELECT true FROM ${RECIPIENTS} WHERE broadcast_id = $1 AND status = '${status}' ORDER BY position LIMIT 1) IS NOT NULL`;

/**
 * It ends when no recipient is left, not when the counts add up, since a recipient may have been erased. Whoever
 * was never reached counts as skipped. What the step found does not apply if it was steered meanwhile.
 */
const RELEASE = unprepared(`
  WITH seen AS (
    SELECT id, status, (status, reason) IS DISTINCT FROM ($3, $4) AS was_steered, is_waiting,
           NOT is_waiting AND (status = 'cancelled' OR (is_listed AND NOT ${hasAny('pending')})) AS is_over
    FROM ${BROADCASTS}, (SELECT ${hasAny('queued')}) messages (is_waiting) WHERE id = $1 AND fence = $2 FOR UPDATE OF broadcasts
  ), next AS (
    SELECT *, $8::text IS NOT NULL AND status = 'running' AND NOT was_steered AND NOT is_over AS halts FROM seen
  )
  UPDATE ${BROADCASTS} b SET
    fence = NULL,
    status = CASE WHEN halts THEN 'paused' WHEN is_over AND b.status <> 'cancelled' THEN 'completed' ELSE b.status END,
    reason = CASE WHEN halts THEN $8 WHEN NOT is_over THEN reason END,
    detail = CASE WHEN halts THEN $9 WHEN NOT is_over THEN detail END,
    due_at = CASE
      WHEN is_over THEN NULL
      WHEN was_steered OR halts THEN now()
      WHEN b.status = 'running' AND send_at > now() THEN send_at
      WHEN b.status = 'running' OR is_waiting THEN now() + $5::float8 * interval '1 ms'
    END,
    per_second = CASE WHEN NOT was_steered THEN $6::float8 END,
    measured_at = CASE WHEN NOT was_steered AND b.status = 'running' AND send_at <= now() THEN $11::timestamptz END,
    failures_in_a_row = CASE WHEN was_steered THEN 0 ELSE $7 END,
    skipped = CASE WHEN is_over THEN total - sent - failed ELSE skipped END,
    finished_at = CASE WHEN is_over THEN now() END,
    expires_at = CASE WHEN is_over THEN now() + $10::float8 * interval '1 ms' END
  FROM next WHERE b.id = next.id`);

@Injectable()
export class TurnsRepository {
  constructor(private readonly database: Database) {}

  claim(take: number): Promise<Turn[]> {
    return this.database.run(CLAIM, [randomUUID(), take]);
  }

  async nextDueInMs(): Promise<number> {
    return (await this.database.run(NEXT_DUE))[0]?.in_ms ?? Infinity;
  }

  async estimate({ id, fence }: Turn, total: number): Promise<void> {
    await this.database.run(ESTIMATE, [id, fence, total]);
  }

  /** Returns those that may be offered: none once it has been stopped, and none that has been erased. */
  async markQueued({ id, fence }: Turn, messageIds: string[]): Promise<Set<string>> {
    const rows = await this.database.run(MARK_QUEUED, [id, fence, messageIds]);
    return new Set(rows.map(({ message_id }) => message_id));
  }

  async record({ id, fence }: Turn, verdicts: Verdict[]): Promise<void> {
    for (const some of chunksOf(verdicts, VERDICTS_PER_STATEMENT)) {
      const rows = some.map((verdict) => ({
        ...verdict,
        detail: verdict.detail && storableText(verdict.detail.slice(0, DETAIL_LENGTH_MAX)),
      }));
      await this.database.run(RECORD, [
        id,
        fence,
        ...columns(rows, 'message_id', 'status', 'reason', 'detail', 'replay'),
      ]);
    }
  }

  async release(
    { id, fence, status, reason, claimed_at }: Turn,
    findings: Findings,
    keepMs: number,
  ): Promise<void> {
    const { restMs, per_second, failures_in_a_row, halt } = findings;
    const found = [restMs, per_second, failures_in_a_row, halt?.reason, halt?.detail];
    await this.database.run(RELEASE, [id, fence, status, reason, ...found, keepMs, claimed_at]);
  }
}
