import { HISTORY_KEYS, type JobRecord, type Parcel } from '#contracts';
import {
  type Database,
  type Effect,
  effectWriter,
  EVERY_TENANT,
  microsOf,
  type Statement,
  statement,
  timeOrInfinity,
} from '#database';
import type { Ending, Gates, StoredProgress } from './job.js';

/** A job at the head of its lane. */
export interface UnderWay<Body> {
  parcel: Parcel<Body>;
  /** As its last claim left it. */
  progress: string | null;
  is_held: boolean;
}

/** `ids` are separated by commas. */
const KEYS = ['ids', ...HISTORY_KEYS] as const;
type HistoryKey = (typeof KEYS)[number];

export type HistoryFilter = Partial<Record<HistoryKey | 'tenant_id' | 'bot_id', string>>;

export interface HistoryEntry {
  record: JobRecord;
  /** Where the entry stands in the order of acceptance, as `<microseconds>.<id>`. */
  cursor: string;
}

type Owner = Pick<JobRecord, 'id' | 'tenant_id' | 'bot_id'>;

interface Head {
  id: string;
  trace_id: string | null;
  gate: string;
  is_held: boolean;
  is_due: boolean;
  due_at_ms: number;
  progress: string | null;
}

interface Row extends Pick<JobRecord, 'id' | 'replay' | 'tenant_id' | 'bot_id' | 'chat_id' | 'trace_id'> {
  accepted_at: Date;
  ended_at: Date | null;
  ending: string | null;
  /** The first job of its lane, unless it has ended. */
  head: Head | null;
  cursor: string;
}

const hexOf = (column: string): string => `replace(${column}::text, '-', '')`;

const NEWEST = 'ORDER BY accepted_at DESC, id DESC LIMIT $9';

/** The newest jobs that one indexed column leads to, and that pass the rest of the filter. */
const jobsBy = (schema: string, column: string): string => `(
  SELECT * FROM ${schema}.inbox WHERE ${column === 'ids' ? `id = ANY (string_to_array($1, ',')::uuid[])` : `${column} = $1`}
    AND ($2::uuid IS NULL OR id = $2) AND ($3::uuid IS NULL OR trace_id = $3) AND ($4::text IS NULL OR $4 IN (chat_id, phone))
    AND ($5::text IS NULL OR tenant_id = $5) AND ($6::text IS NULL OR bot_id = $6)
    AND (accepted_at, id) < (${timeOrInfinity('$7')}, $8::uuid)
  ${NEWEST})`;

/** An ending can outlive its inbox row, and the id may by then have been used again, hence the test of its time. */
const selectSql = (schema: string, key: HistoryKey): string => `
  SELECT i.id, i.replay, i.tenant_id, bot_id, chat_id, ${hexOf('trace_id')} AS trace_id, accepted_at, ended_at, ending,
         ${microsOf('accepted_at')} || '.' || i.id AS cursor, (
    SELECT json_build_object(
      'id', l.id, 'gate', gate, 'progress', progress, 'is_held', fence IS NOT NULL AND due_at > now(),
      'is_due', due_at <= now(), 'due_at_ms', date_part('epoch', due_at) * 1000,
      'trace_id', (SELECT ${hexOf('trace_id')} FROM ${schema}.inbox WHERE id = l.id ORDER BY replay DESC LIMIT 1)
    ) FROM ${schema}.lanes l WHERE key = i.lane AND ending IS NULL
  ) AS head
  FROM (${jobsBy(schema, key)} ${key === 'chat_id' ? `UNION ${jobsBy(schema, 'phone')}` : ''}) i
  LEFT JOIN ${schema}.endings e ON (e.id, e.replay) = (i.id, i.replay) AND ended_at >= accepted_at
  ${NEWEST}`;

/** What became of each job, from the rows that the lanes keep for all of them, sampled or not. */
export class History {
  private readonly selects: Map<HistoryKey, Statement<Row>>;
  private readonly selectFingerprint: Statement<{ fingerprint: string | null }>;
  private readonly selectOwners: Statement<Owner>;
  private readonly selectRunning: Statement<Omit<UnderWay<unknown>, 'parcel'> & { parcel: string }>;
  private readonly rewriteEnding: (row: { id: string; replay: number; ending: string }) => Effect;

  constructor(
    private readonly database: Database,
    schema: string,
    private readonly gates?: Gates,
  ) {
    this.selectFingerprint = statement(
      `SELECT fingerprint FROM ${schema}.inbox WHERE (id, replay) = ($1, 0)`,
    );
    this.selectOwners = statement(`
      SELECT job.* FROM unnest($1::uuid[]) AS wanted (id),
      LATERAL (SELECT id, tenant_id, bot_id FROM ${schema}.inbox WHERE id = wanted.id LIMIT 1) job`);
    this.selectRunning = statement(`
      SELECT parcel, progress, fence IS NOT NULL AS is_held
      FROM ${schema}.inbox i JOIN ${schema}.lanes l ON (l.key, l.id) = (i.lane, i.id) WHERE i.id = ANY ($1)`);
    this.rewriteEnding = effectWriter({
      columns: 'id uuid, replay int, ending text',
      writes: [
        `UPDATE ${schema}.endings e SET ending = effects.ending, ended_at = now()
         FROM effects WHERE (e.id, e.replay) = (effects.id, effects.replay) AND e.id = ANY (ARRAY(SELECT id FROM effects))`,
      ],
    });
    this.selects = new Map(KEYS.map((key) => [key, statement<Row>(selectSql(schema, key))]));
  }

  /** Newest first. The filter must have one of `KEYS`. */
  async find(
    filter: HistoryFilter,
    take: number,
    before?: string,
    reach = EVERY_TENANT,
  ): Promise<HistoryEntry[]> {
    const { id, trace_id, chat_id, tenant_id, bot_id } = filter;
    const [key, select] = [...this.selects].find(([indexed]) => filter[indexed] !== undefined) ?? [];
    if (!key || !select) throw new Error('history is looked up by an id, a trace or a chat');
    const [beforeMicros, beforeId] = before?.split('.') ?? [];
    const values = [filter[key], id, trace_id, chat_id, tenant_id, bot_id, beforeMicros, beforeId, take];
    const rows = await this.database.for(reach).run(select, values);
    return rows.map(({ cursor, ...row }) => ({ record: this.recordOf(row), cursor }));
  }

  async fingerprintOf(id: string): Promise<string | null | undefined> {
    return (await this.database.run(this.selectFingerprint, [id]))[0]?.fingerprint;
  }

  /** Whose each job is, by its id. One that is not remembered is left out. */
  async ownersOf(ids: string[]): Promise<Map<string, Owner>> {
    const rows = ids.length === 0 ? [] : await this.database.run(this.selectOwners, [ids]);
    return new Map(rows.map((owner) => [owner.id, owner]));
  }

  /** The parcels of those jobs that are at the head of their lanes. */
  async underWay<Body>(ids: string[]): Promise<UnderWay<Body>[]> {
    const rows = await this.database.run(this.selectRunning, [ids]);
    return rows.map((row) => ({ ...row, parcel: JSON.parse(row.parcel) as Parcel<Body> }));
  }

  /** For a job that left its lane still waiting for something, and whose story another job ends. */
  amend({ id, replay }: Pick<JobRecord, 'id' | 'replay'>, ending: Ending): Effect {
    return this.rewriteEnding({ id, replay, ending: JSON.stringify(ending) });
  }

  private recordOf({ accepted_at, ended_at, ending, head, ...job }: Omit<Row, 'cursor'>): JobRecord {
    const outcome = ending === null ? head && this.waitingOf(job, head) : (JSON.parse(ending) as Ending);
    const endedAt = outcome && 'waiting' in outcome ? null : ended_at;
    const times = { accepted_at: accepted_at.toISOString(), ended_at: endedAt?.toISOString() ?? null };
    return { ...job, status: 'queued', errors: [], ...outcome, ...times };
  }

  private waitingOf(
    { id, tenant_id }: Pick<Row, 'id' | 'tenant_id'>,
    head: Head,
  ): Pick<JobRecord, 'waiting' | 'errors'> {
    const { gate, is_held, is_due: isDue, due_at_ms } = head;
    const { failures = [], wait } = JSON.parse(head.progress ?? '{}') as Partial<StoredProgress>;
    const isFirst = head.id === id;
    const place = { gate, behind: isFirst ? undefined : { id: head.id, trace_id: head.trace_id } };
    const errors = isFirst ? failures : [];
    if (is_held) return { waiting: { for: 'answer', ...place }, errors };

    // A lane that is not due and has no wait of its own rests after its last job, as a chat does between sends.
    const obstacle = isDue
      ? this.gates?.obstacleAt?.(gate, tenant_id)
      : (wait ?? { kind: 'rate limit' as const });
    const due_at = isDue ? undefined : new Date(due_at_ms).toISOString();
    const cause = wait?.cause ?? obstacle?.cause;
    return { waiting: { for: obstacle?.kind ?? 'turn', ...place, due_at, ...cause }, errors };
  }
}
