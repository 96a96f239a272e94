import { Injectable } from '@nestjs/common';
import { Batcher } from '#concurrency';
import {
  firstOfEach,
  type HistoryQuery,
  type MessageRecord,
  type OutboundMessage,
  type Parcel,
} from '#contracts';
import {
  announceCommit,
  columns,
  Database,
  type Effect,
  EffectfulStatement,
  microsOf,
  type Reach,
  statement,
  textArray,
  timeOrInfinity,
  unprepared,
  UnstorableError,
} from '#database';
import type { HistoryEntry } from '#lanes';
import { traceIdOf } from '#telemetry';
import { SCHEMA } from '../schema.js';

export type HistoryFilter = Omit<HistoryQuery, 'cursor' | 'limit'>;

interface Row extends Pick<MessageRecord, 'id' | 'tenant_id' | 'bot_id' | 'chat_id' | 'trace_id'> {
  accepted_at: Date;
  send_at: Date;
  withdrawn: string | null;
  parcel: string | null;
  cursor: string;
}

interface Addition {
  parcel: Parcel<OutboundMessage>;
  timer: Effect;
  fingerprint: string | undefined;
}

/** One that is open has not ended. */
interface Named {
  id: string;
  is_open: boolean;
}

const isInInbox = (id: string): string => `EXISTS (SELECT FROM ${SCHEMA}.inbox i WHERE i.id = ${id})`;

/** The newest under a key wins, so the rows of one statement are dated in the order given. */
const INSERT = new EffectfulStatement<{ id: string }>(
  (writes) => `
    WITH added AS (
      INSERT INTO ${SCHEMA}.reminders
        (id, lane, send_at, trace_id, fingerprint, conversation_id, tenant_id, bot_id, chat_id, key, parcel,
         accepted_at, needed_until)
      SELECT id, lane, send_at, trace_id, fingerprint, conversation_id, tenant_id, bot_id, chat_id, key, parcel,
         now() + n * interval '1 microsecond', greatest(send_at, now())
      FROM unnest(
        $1::uuid[], $2::uuid[], $3::timestamptz[], $4::uuid[], $5::uuid[], $6::uuid[],
        $7::text[], $8::text[], $9::text[], $10::text[], $11::text[]
      ) WITH ORDINALITY
        AS given (id, lane, send_at, trace_id, fingerprint, conversation_id, tenant_id, bot_id, chat_id, key, parcel, n)
      WHERE (SELECT true FROM ${SCHEMA}.inbox WHERE id = given.id LIMIT 1) IS NULL ORDER BY id
      ON CONFLICT DO NOTHING RETURNING id
    ), ${writes} nothing AS (SELECT) TABLE added`,
  12,
  '($1::uuid[])[job] IN (TABLE added)',
);

const SELECT_FINGERPRINTS = statement<{ id: string; fingerprint: string | null }>(
  `SELECT id, fingerprint FROM ${SCHEMA}.reminders WHERE id = ANY ($1)`,
);

const COUNT = statement<{ count: number }>(`
  SELECT count(*)::int FROM ${SCHEMA}.reminders WHERE tenant_id = $1 AND withdrawn IS NULL AND send_at > now()`);

const SELECT_NAMED = statement<{ named: Named[] | null }>(`
  SELECT (
    SELECT json_agg(json_build_object(
      'id', id, 'is_open', (
        SELECT true FROM ${SCHEMA}.endings e
        WHERE e.id = r.id AND e.replay >= (SELECT coalesce(max(replay), 0) FROM ${SCHEMA}.inbox WHERE id = r.id) LIMIT 1
      ) IS NULL
    ) ORDER BY accepted_at DESC, id DESC)
    FROM ${SCHEMA}.reminders r WHERE tenant_id = wanted.tenant_id AND key = wanted.key AND withdrawn IS NULL
  ) AS named
  FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS wanted (tenant_id, key, n) ORDER BY n`);

/** The best plan depends on which filters are given. */
const SELECT_WAITING = unprepared<Row>(`
  SELECT id, tenant_id, bot_id, chat_id, replace(trace_id::text, '-', '') AS trace_id, accepted_at, send_at, withdrawn, parcel,
         ${microsOf('accepted_at')} || '.' || id AS cursor
  FROM ${SCHEMA}.reminders r
  WHERE ($1::uuid IS NULL OR id = $1) AND ($2::uuid IS NULL OR trace_id = $2) AND ($3::text IS NULL OR chat_id = $3)
    AND ($4::text IS NULL OR tenant_id = $4) AND ($5::text IS NULL OR bot_id = $5) AND NOT ${isInInbox('r.id')}
    AND (accepted_at, id) < (${timeOrInfinity('$6')}, $7::uuid)
    AND ($9::uuid[] IS NULL OR id = ANY ($9))
  ORDER BY accepted_at DESC, id DESC LIMIT $8`);

function recordOf({ accepted_at, send_at, withdrawn, parcel, ...job }: Omit<Row, 'cursor'>): MessageRecord {
  const message = parcel === null ? undefined : (JSON.parse(parcel) as Parcel<OutboundMessage>).body;
  const { key, expires_at, metadata, event_id } = message ?? {};
  const due_at = send_at.toISOString();
  return {
    ...job,
    replay: 0,
    status: withdrawn ?? 'scheduled',
    accepted_at: accepted_at.toISOString(),
    ended_at: null,
    errors: [],
    waiting: withdrawn === null ? { for: 'schedule', gate: job.bot_id ?? '', due_at } : undefined,
    send_at: due_at,
    expires_at,
    key,
    metadata,
    event_id,
  };
}

@Injectable()
export class RemindersRepository {
  private readonly fingerprints = new Batcher<string, string | null | undefined>(async (ids) => {
    const rows = await this.database.run(SELECT_FINGERPRINTS, [ids]);
    const found = new Map(rows.map(({ id, fingerprint }) => [id, fingerprint]));
    return ids.map((id) => found.get(id));
  });
  /** A caller's commit together, or a second try could store an earlier one after a later. */
  private readonly adding = new Batcher<Addition[], boolean[]>(
    async (groups) => {
      const areNew = await this.addAll(groups.flat());
      return groups.map((group) => areNew.splice(0, group.length));
    },
    { bytesOf: (group) => group.reduce((sum, { parcel }) => sum + JSON.stringify(parcel).length, 0) },
  );
  private readonly naming = new Batcher<{ tenantId: string; key: string }, Named[]>(async (names) => {
    const rows = await this.database.run(SELECT_NAMED, columns(names, 'tenantId', 'key'));
    return rows.map(({ named }) => named ?? []);
  });

  constructor(private readonly database: Database) {}

  /** Commits each with its timer, in this order, and says so, unless its id is known already. */
  async add(additions: Addition[]): Promise<boolean[]> {
    if (additions.length === 0) return [];
    return this.adding.add(additions).catch((error: unknown) => {
      // The refused row may be another caller's.
      if (error instanceof UnstorableError) return this.addAll(additions);
      throw error;
    });
  }

  /** Undefined if no message was scheduled under the id. */
  fingerprintOf(id: string): Promise<string | null | undefined> {
    return this.fingerprints.add(id);
  }

  async countAhead(tenantId: string): Promise<number> {
    return (await this.database.run(COUNT, [tenantId]))[0]?.count ?? 0;
  }

  /** Newest first. */
  named(tenantId: string, key: string): Promise<Named[]> {
    return this.naming.add({ tenantId, key });
  }

  /** As `History.find`, for those that the lanes do not know. */
  async find(
    filter: HistoryFilter,
    take: number,
    before: string | undefined,
    reach: Reach,
  ): Promise<HistoryEntry[]> {
    const { id, ids, trace_id, chat_id, tenant_id, bot_id } = filter;
    const [beforeMicros, beforeId] = before?.split('.') ?? [];
    const values = [id, trace_id, chat_id, tenant_id, bot_id, beforeMicros, beforeId, take, ids?.split(',')];
    const rows = await this.database.for(reach).run(SELECT_WAITING, values);
    return rows.map(({ cursor, ...row }) => ({ record: recordOf(row), cursor }));
  }

  private async addAll(all: Addition[]): Promise<boolean[]> {
    // One statement cannot write a row twice.
    const additions = firstOfEach(all, ({ parcel }) => parcel.id);
    const given = additions.map(({ parcel: { id, lane, traceparent, body }, fingerprint }) => {
      const { send_at, conversation_id, tenant_id, bot_id, to, key } = body;
      const trace_id = traceIdOf(traceparent) || undefined;
      return {
        id,
        lane,
        send_at,
        trace_id,
        fingerprint,
        conversation_id,
        tenant_id,
        bot_id,
        chat_id: to.chat_id,
        key,
      };
    });
    const { statement: inserting, values } = INSERT.for(additions.map(({ timer }) => [timer]));
    const rows = await this.database.run(inserting, [
      ...columns(given, 'id', 'lane', 'send_at', 'trace_id', 'fingerprint', 'conversation_id'),
      ...columns(given, 'tenant_id', 'bot_id', 'chat_id', 'key'),
      textArray(
        additions.map(({ parcel }) => JSON.stringify({ ...parcel, body: { ...parcel.body, content: {} } })),
      ),
      ...values,
    ]);
    announceCommit(additions.map(({ timer }) => timer));
    const added = new Set(rows.map(({ id }) => id));
    return all.map(({ parcel }) => added.delete(parcel.id));
  }
}
