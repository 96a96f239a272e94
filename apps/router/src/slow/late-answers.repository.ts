import { Injectable } from '@nestjs/common';
import type { BotEvent, Parcel, Shipment } from '#contracts';
import {
  Database,
  type Effect,
  effectWriter,
  type Reach,
  type Scalar,
  statement,
  UnstorableError,
} from '#database';
import { insertIntoOutbox, Outbox, outboxColumns } from '#outbox';
import { STATE, type StoredState } from '../conversations/state.js';
import type { Lookup } from '../extensions/situation.js';
import { SCHEMA } from '../schema.js';

export const TABLE = `${SCHEMA}.late_answers`;

/** One handling of an event: a dead letter's retry may be deferred afresh. */
export type Handling = Pick<Parcel, 'id' | 'replay'>;

/** What holds for an answer, as of the 202. */
interface Terms {
  state_version: number;
  deadline_ms: number;
  /** Its route would not have run during a ticket. */
  yields_to_ticket: boolean;
}

export interface Pending extends Handling {
  /** Absent before the 202 is committed, and after the end. */
  parcel?: Parcel<BotEvent>;
  /** The version of the state that the handler saw. Null unless it has answered 202. */
  seenVersion: number | null;
  yieldsToTicket: boolean | null;
  verdict: 'accepted' | 'dropped' | 'overdue' | null;
  fingerprint: string | null;
  isLate: boolean;
  /** As of the same instant as the rest. */
  current: StoredState;
}

export interface Acceptance {
  verdict: 'accepted' | 'dropped';
  fingerprint: string;
  isExclusive: boolean;
  /** The version of the state that the verdict rests on. */
  version: number | undefined;
}

/** How many answers a conversation is waiting for. */
export const AWAITED: Lookup<number> = {
  keyOf: ({ conversation_id }) => conversation_id,
  select: (key) => `SELECT count(*)::int FROM ${TABLE} WHERE conversation_id = ${key} AND verdict IS NULL`,
  read: (count) => Number(count),
};

const SELECT = statement<Omit<Pending, 'parcel' | 'current'> & { parcel: string | null; current: unknown }>(`
  SELECT event_id AS id, replay, parcel, state_version AS "seenVersion", yields_to_ticket AS "yieldsToTicket", verdict, fingerprint,
         (deadline_at <= now()) IS TRUE AS "isLate", (${STATE.select('late.conversation_id')}) AS current
  FROM ${TABLE} late WHERE event_id = $1 AND replay = $2`);

/** The rival and the version are read at one instant, so a rival that has just ended shows in the version. */
const ACCEPT = statement(`
  WITH accepted AS (
    INSERT INTO ${TABLE} AS late (event_id, replay, tenant_id, conversation_id, verdict, fingerprint, is_exclusive)
    SELECT $1::uuid, $2::int, $3::text, $4::uuid, $5::text, $6::uuid, $7::boolean
    WHERE NOT $7 OR (
      NOT EXISTS (SELECT FROM ${TABLE} WHERE conversation_id = $4 AND is_exclusive)
      AND NOT EXISTS (SELECT FROM ${SCHEMA}.conversations WHERE id = $4 AND state_version <> $8::int)
    )
    ON CONFLICT (event_id, replay) DO UPDATE SET
      verdict = excluded.verdict, fingerprint = excluded.fingerprint, is_exclusive = excluded.is_exclusive
    WHERE late.verdict IS NULL AND late.deadline_at > now() RETURNING 1
  ), shipped AS (${insertIntoOutbox(SCHEMA, 9, 'EXISTS (SELECT FROM accepted)')})
  SELECT FROM accepted`);

/** An answer whose task is stuck keeps others out no longer than this. */
const MARK_OVERDUE = statement<Pick<Pending, 'verdict'> & { parcel: string }>(`
  UPDATE ${TABLE} SET verdict = coalesce(verdict, 'overdue'), is_exclusive = false
  WHERE event_id = $1 AND replay = $2 AND ended_at IS NULL RETURNING verdict, parcel`);

const writeDeferral = effectWriter<Record<string, Scalar>>({
  columns: `
    id uuid, replay int, tenant_id text, conversation_id uuid, parcel text,
    state_version int, deadline_ms float8, yields_to_ticket boolean`,
  writes: [
    `INSERT INTO ${TABLE} (event_id, replay, tenant_id, conversation_id, parcel, state_version, deadline_at, yields_to_ticket)
     SELECT id, replay, tenant_id, conversation_id, parcel, state_version, to_timestamp(deadline_ms / 1000), yields_to_ticket
     FROM effects
     ON CONFLICT (event_id, replay) DO UPDATE SET
       parcel = excluded.parcel, state_version = excluded.state_version, deadline_at = excluded.deadline_at,
       yields_to_ticket = excluded.yields_to_ticket`,
  ],
});

const writeEnd = effectWriter<Handling>({
  columns: 'id uuid, replay int',
  writes: [
    `UPDATE ${TABLE} SET parcel = NULL, is_exclusive = false, ended_at = now()
     WHERE event_id = ANY (ARRAY(SELECT id FROM effects)) AND (event_id, replay) IN (SELECT id, replay FROM effects)`,
  ],
});

@Injectable()
export class LateAnswersRepository {
  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
  ) {}

  async find(reach: Reach, { id, replay }: Handling): Promise<Pending | undefined> {
    const [row] = await this.database.for(reach).run(SELECT, [id, replay]);
    if (!row) return undefined;
    const parcel = row.parcel === null ? undefined : (JSON.parse(row.parcel) as Parcel<BotEvent>);
    return { ...row, parcel, current: STATE.read(row.current) };
  }

  /** Ships the task if this answer is the first, is in time and has no rival. */
  async accept(
    reach: Reach,
    { id, replay, body }: Parcel<BotEvent>,
    { verdict, fingerprint, isExclusive, version }: Acceptance,
    task: Shipment,
  ): Promise<boolean> {
    const row = [
      id,
      replay,
      body.tenant_id,
      body.conversation_id,
      verdict,
      fingerprint,
      isExclusive,
      version,
    ];
    const values = [...row, ...outboxColumns([this.outbox.rowOf(task)])];
    try {
      const accepted = await this.database.for(reach).run(ACCEPT, values);
      this.outbox.wake();
      return accepted.length > 0;
    } catch (error) {
      if (error instanceof UnstorableError && error.message.includes('late_answers_exclusive')) return false;
      throw error;
    }
  }

  /** Shuts out any answer and returns the event, unless one came first. It is safe to repeat. */
  async markOverdue({ id, replay }: Handling): Promise<Parcel<BotEvent> | undefined> {
    const [row] = await this.database.run(MARK_OVERDUE, [id, replay]);
    return row?.verdict === 'overdue' ? (JSON.parse(row.parcel) as Parcel<BotEvent>) : undefined;
  }

  deferral(parcel: Parcel<BotEvent>, terms: Terms): Effect {
    const { id, replay, tenant_id, body } = parcel;
    const stored = { parcel: JSON.stringify(parcel), ...terms };
    return writeDeferral({ id, replay, tenant_id, conversation_id: body.conversation_id, ...stored });
  }

  end({ id, replay }: Handling): Effect {
    return writeEnd({ id, replay });
  }
}
