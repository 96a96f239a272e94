import { Injectable } from '@nestjs/common';
import type { BroadcastStatus } from '#contracts';
import { Database, microsOf, type Reach, statement, timeOrInfinity, unprepared } from '#database';
import type { Script } from './content/script.js';
import { BROADCASTS } from './tables.js';

export interface BroadcastRow {
  id: string;
  tenant_id: string;
  bot_id: string;
  account_id: string | null;
  name: string | null;
  topic: string | null;
  /** JSON. */
  metadata: string | null;
  status: BroadcastStatus;
  reason: string | null;
  detail: string | null;
  total: number;
  sent: number;
  failed: number;
  skipped: number;
  per_second: number | null;
  created_at: Date;
  send_at: Date;
  finished_at: Date | null;
}

export type Draft = Pick<BroadcastRow, 'id' | 'tenant_id' | 'bot_id' | 'total'> &
  Partial<Record<'account_id' | 'name' | 'topic' | 'metadata' | 'send_at', string>> & { script: string };

/** How a repeat of a request is told from another request under the same key. */
export interface RequestIdentity {
  key: string;
  fingerprint: string;
}

export interface BroadcastFilter {
  tenant_id?: string;
  bot_id?: string;
  status?: string;
}

/** A draft that is still there after this long was left by a replica that died. */
const DRAFT_LIFETIME = "interval '1 hour'";

const STATUS = `CASE WHEN status = 'running' AND send_at > now() THEN 'scheduled' ELSE status END`;

const SHOWN = `
  id, tenant_id, bot_id, account_id, name, topic, metadata, ${STATUS} AS status, reason, detail,
  total, sent, failed, skipped, per_second, created_at, send_at, finished_at`;

const VISIBLE = `status <> 'preparing' AND (expires_at > now()) IS NOT FALSE`;

const DRAFT = statement<object>(`
  INSERT INTO ${BROADCASTS} (id, tenant_id, bot_id, account_id, name, topic, script, metadata, total, send_at, expires_at)
  SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, greatest($10::timestamptz, now()), now() + ${DRAFT_LIFETIME}
  WHERE (SELECT count(*) FROM ${BROADCASTS} WHERE tenant_id = $2 AND finished_at IS NULL) < $11 RETURNING id`);

const LAUNCH = statement<object>(`
  UPDATE ${BROADCASTS} SET status = 'running', due_at = send_at, expires_at = NULL, request_key = $2, fingerprint = $3
  WHERE id = $1 AND expires_at > now() RETURNING id`);

const DISCARD = statement(`
  UPDATE ${BROADCASTS} SET expires_at = now(), finished_at = now() WHERE id = $1 AND status = 'preparing'`);

const SELECT_BY_KEY = statement<{ id: string; fingerprint: string }>(`
  SELECT id, fingerprint FROM ${BROADCASTS} WHERE request_key = $1`);

const SELECT = statement<BroadcastRow>(`SELECT ${SHOWN} FROM ${BROADCASTS} WHERE id = $1 AND ${VISIBLE}`);

const SELECT_SCRIPT = statement<{ script: string }>(
  `SELECT script FROM ${BROADCASTS} WHERE id = $1 AND ${VISIBLE}`,
);

const SELECT_PAGE = unprepared<BroadcastRow & { cursor: string }>(`
  SELECT ${SHOWN}, ${microsOf('created_at')} || '.' || id AS cursor FROM ${BROADCASTS}
  WHERE ${VISIBLE} AND ($1::text IS NULL OR tenant_id = $1) AND ($2::text IS NULL OR bot_id = $2)
    AND ($3::text IS NULL OR ${STATUS} = $3)
    AND (created_at, id) < (${timeOrInfinity('$4')}, $5::uuid)
  ORDER BY created_at DESC, id DESC LIMIT $6`);

/** A replica that holds it sees the change as it lets go. */
const STEER = statement<BroadcastRow>(`
  UPDATE ${BROADCASTS} SET
    status = $2, reason = NULL, detail = NULL, failures_in_a_row = 0, per_second = NULL, measured_at = NULL,
    due_at = CASE WHEN fence IS NULL THEN now() ELSE due_at END
  WHERE id = $1 AND status IN ('running', 'paused') AND (status <> $2 OR reason IS NOT NULL) RETURNING ${SHOWN}`);

@Injectable()
export class BroadcastsRepository {
  constructor(private readonly database: Database) {}

  /** False if the tenant has as many unfinished ones as it may. */
  async draft(reach: Reach, draft: Draft, unfinishedMax: number): Promise<boolean> {
    const { id, tenant_id, bot_id, account_id, name, topic, script, metadata, total, send_at } = draft;
    const values = [
      id,
      tenant_id,
      bot_id,
      account_id,
      name,
      topic,
      script,
      metadata,
      total,
      send_at,
      unfinishedMax,
    ];
    return (await this.database.for(reach).run(DRAFT, values)).length > 0;
  }

  /** False if the draft is gone. Throws `UnstorableError` if another has the key. */
  async launch(id: string, identity: RequestIdentity | undefined): Promise<boolean> {
    return (await this.database.run(LAUNCH, [id, identity?.key, identity?.fingerprint])).length > 0;
  }

  async discard(id: string): Promise<void> {
    await this.database.run(DISCARD, [id]);
  }

  async madeBy(
    reach: Reach,
    { key }: RequestIdentity,
  ): Promise<{ id: string; fingerprint: string } | undefined> {
    return (await this.database.for(reach).run(SELECT_BY_KEY, [key]))[0];
  }

  async find(reach: Reach, id: string): Promise<BroadcastRow | undefined> {
    return (await this.database.for(reach).run(SELECT, [id]))[0];
  }

  async scriptOf(reach: Reach, id: string): Promise<Script | undefined> {
    const [row] = await this.database.for(reach).run(SELECT_SCRIPT, [id]);
    return row && (JSON.parse(row.script) as Script);
  }

  list(
    reach: Reach,
    { tenant_id, bot_id, status }: BroadcastFilter,
    before: string | undefined,
    take: number,
  ): Promise<(BroadcastRow & { cursor: string })[]> {
    const [beforeMicros, beforeId] = before?.split('.') ?? [];
    return this.database
      .for(reach)
      .run(SELECT_PAGE, [tenant_id, bot_id, status, beforeMicros, beforeId, take]);
  }

  /** Nothing if that changes nothing. */
  async steer(reach: Reach, id: string, status: BroadcastStatus): Promise<BroadcastRow | undefined> {
    return (await this.database.for(reach).run(STEER, [id, status]))[0];
  }
}
