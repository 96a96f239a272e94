import { Injectable } from '@nestjs/common';
import type { Cause } from '#contracts';
import { columns, Database, statement, storableText } from '#database';
import { SCHEMA } from '../schema.js';
import type { ChoreKey, ChoreState, Duty, Urgency } from './chore.js';

const TABLE = `${SCHEMA}.chores`;
const MS = `interval '1 ms'`;
const BY_KEY = '(kind, bot_id, subject) = ($1, $2, $3)';

/** A run is cut off before its lease ends, so two replicas never do the same one. */
export const RUN_MS_MAX = 60_000;
const LEASE_MS = RUN_MS_MAX + 10_000;

export type PlannedDuty = Duty & Required<ChoreKey> & { firstRestMs: number };

export interface Claim extends Required<ChoreKey> {
  tenantId: string;
  fingerprint: string;
  lease: string;
  failures: number;
  reason: string | null;
  facts: string | null;
  startedAt: Date;
}

export interface Ending {
  facts?: unknown;
  restMs?: number;
  /** Left out, it was put off, and stands as it stood. */
  verdict?: { failed: boolean; trouble?: Cause };
  /** What its calls cost, and how far ahead it may borrow. */
  spentMs?: number;
  creditMs?: number;
}

interface TroubleCount {
  tenant_id: string;
  bot_id: string;
  chore: string;
  reason: string;
  count: number;
}

interface StateRow extends Omit<ChoreState<string | null>, 'trouble' | 'dueInMs'> {
  reason: string | null;
  detail: string;
  dueInMs: number | null;
}

/** Kinds that this replica does not do are left to those that do, for as long as their bot exists: it may be too new for this one to know. */
const PLAN = statement(`
  WITH wanted AS (
    SELECT * FROM unnest($3::text[], $4::text[], $5::text[], $6::text[], $7::uuid[], $8::float8[])
      AS wanted (kind, bot_id, subject, tenant_id, fingerprint, rest_ms)
  ), unwanted AS (
    DELETE FROM ${TABLE} WHERE (bot_id <> ALL ($2) AND bot_id NOT IN (SELECT id FROM ${SCHEMA}.bots))
      OR (kind = ANY ($1) AND (kind, bot_id, subject) NOT IN (SELECT kind, bot_id, subject FROM wanted))
  )
  INSERT INTO ${TABLE} AS known (kind, bot_id, subject, tenant_id, fingerprint, due_at)
  SELECT kind, bot_id, subject, tenant_id, fingerprint, now() + rest_ms * ${MS} FROM wanted ORDER BY 2, 1, 3
  ON CONFLICT (bot_id, kind, subject) DO UPDATE
  SET tenant_id = excluded.tenant_id, fingerprint = excluded.fingerprint,
    due_at = CASE WHEN known.lease IS NULL THEN excluded.due_at ELSE known.due_at END,
    urgency = 'now', ran_at = NULL, failures = 0, reason = NULL, detail = NULL
  WHERE (known.fingerprint, known.tenant_id) <> (excluded.fingerprint, excluded.tenant_id)`);

const CLAIM = statement<Claim>(`
  UPDATE ${TABLE} SET lease = gen_random_uuid(), runs_begun = runs_begun + 1, urgency = NULL,
    due_at = now() + ${LEASE_MS} * ${MS}
  WHERE (bot_id, kind, subject) IN (
    SELECT due.* FROM unnest($1::text[], $2::int[]) AS room (kind, size), LATERAL (
      SELECT bot_id, kind, subject FROM ${TABLE} WHERE kind = room.kind AND due_at <= now()
        AND kind || ' ' || tenant_id <> ALL ($3)
      ORDER BY due_at LIMIT room.size FOR UPDATE SKIP LOCKED
    ) AS due
  )
  RETURNING kind, bot_id AS "botId", subject, tenant_id AS "tenantId", fingerprint, lease, failures, reason, facts,
    now() AS "startedAt"`);

const READY_AT = `greatest(ready_at, now() - $8 * ${MS}) + $9 * ${MS}`;
/** A verdict on a configuration that has changed meanwhile is dropped. Facts are kept: they tell what was done. */
const JUDGED = '($10::boolean IS NOT NULL AND fingerprint = $5)';
const FINISH = statement(`
  UPDATE ${TABLE} SET lease = NULL, facts = coalesce($6, facts), ready_at = ${READY_AT},
    due_at = least(now() + $7 * ${MS}, CASE WHEN urgency = 'now' THEN now()
      WHEN urgency = 'paced' AND NOT $10 THEN greatest(now(), ${READY_AT}) END),
    last_run = CASE WHEN ${JUDGED} THEN runs_begun ELSE last_run END,
    ran_at = CASE WHEN ${JUDGED} THEN now() ELSE ran_at END,
    failures = CASE WHEN ${JUDGED} THEN (failures + 1) * $10::int ELSE failures END,
    reason = CASE WHEN ${JUDGED} THEN $11 ELSE reason END,
    detail = CASE WHEN ${JUDGED} THEN $12 ELSE detail END
  WHERE ${BY_KEY} AND lease = $4`);

const HASTEN = statement<{ run: number }>(`
  UPDATE ${TABLE} SET urgency = CASE WHEN urgency = 'now' THEN urgency ELSE $4 END,
    due_at = CASE WHEN lease IS NOT NULL THEN due_at WHEN $4 = 'now' THEN least(due_at, now())
      WHEN failures = 0 THEN least(due_at, greatest(now(), ready_at)) ELSE due_at END
  WHERE kind = $1 AND bot_id = $2 AND subject = ANY ($3)
  RETURNING runs_begun + 1 AS run`);

const SELECT_STATES = statement<StateRow>(`
  SELECT subject, facts, ran_at AS "ranAt", reason, detail, last_run AS "lastRun",
    CASE WHEN lease IS NULL THEN extract(epoch FROM due_at - now())::float8 * 1000 ELSE 0 END AS "dueInMs"
  FROM ${TABLE} WHERE kind = $1 AND bot_id = $2 AND subject = coalesce($3, subject)`);

const COUNT_TROUBLES = statement<TroubleCount>(`
  SELECT tenant_id, bot_id, kind AS chore, reason, count(*)::int FROM ${TABLE} WHERE reason IS NOT NULL GROUP BY 1, 2, 3, 4`);

export function parseFacts<Facts>(text: string | null | undefined): Facts | undefined {
  return text ? (JSON.parse(text) as Facts) : undefined;
}

@Injectable()
export class ChoresRepository {
  constructor(private readonly database: Database) {}

  /** Makes due each duty that is new or has changed, and forgets those no longer wanted. */
  async plan(kinds: string[], botIds: string[], duties: PlannedDuty[]): Promise<void> {
    const wanted = columns(duties, 'kind', 'botId', 'subject', 'tenantId', 'fingerprint', 'firstRestMs');
    await this.database.run(PLAN, [kinds, botIds, ...wanted]);
  }

  /** `passOver` are tenants that have their share of the kind. */
  claim(room: { kind: string; size: number; passOver: string[] }[]): Promise<Claim[]> {
    const passedOver = room.flatMap(({ kind, passOver }) =>
      passOver.map((tenantId) => `${kind} ${tenantId}`),
    );
    return this.database.run(CLAIM, [...columns(room, 'kind', 'size'), passedOver]);
  }

  async finish(claim: Claim, { facts, restMs, verdict, spentMs = 0, creditMs }: Ending): Promise<void> {
    const { kind, botId, subject, lease, fingerprint } = claim;
    const outcome = [
      verdict?.failed,
      verdict?.trouble?.reason,
      verdict?.trouble && storableText(verdict.trouble.detail),
    ];
    const times = [restMs, creditMs, spentMs];
    await this.database.run(FINISH, [
      kind,
      botId,
      subject,
      lease,
      fingerprint,
      JSON.stringify(facts),
      ...times,
      ...outcome,
    ]);
  }

  /** Returns, for each subject that has the chore, the number of the first run that begins from now on. */
  async hasten(kind: string, botId: string, subjects: string[], urgency: Urgency): Promise<number[]> {
    return (await this.database.run(HASTEN, [kind, botId, subjects, urgency])).map(({ run }) => run);
  }

  /** Without a subject, those of every subject. */
  async statesOf<Facts>({ kind, botId, subject }: ChoreKey): Promise<ChoreState<Facts>[]> {
    const rows = await this.database.run(SELECT_STATES, [kind, botId, subject]);
    return rows.map(({ reason, detail, facts, dueInMs, ...state }) => ({
      ...state,
      facts: parseFacts<Facts>(facts),
      trouble: reason === null ? undefined : { reason, detail },
      dueInMs: dueInMs ?? Infinity,
    }));
  }

  countTroubles(): Promise<TroubleCount[]> {
    return this.database.run(COUNT_TROUBLES);
  }
}
