import { columns, type Database, type Statement, statement, textArray } from '#database';
import { insertIntoOutbox, outboxColumns, type OutboxRow } from '#outbox';
import type { EffectWriter, Line, NewJob } from './job.js';

/** With the time it takes to notice, a dead worker's lanes move on within 10 s. */
export const LEASE_MS = 8000;

export interface Lease {
  lane: string;
  /** Only a write that names the lane's current fence has any effect. */
  fence: string;
}

export interface ClaimedJob extends Lease {
  line: Line;
  position: string;
  parcel: string;
  progress: string | null;
  interrupted: boolean;
  ageMs: number;
}

export interface Request extends Line {
  wanted: number;
  concurrency?: number;
}

export interface DueLine {
  line: Line;
  dueInMs: number;
}

export interface Settlement extends Lease {
  position: string;
  finished: boolean;
  delayMs: number;
  gate?: string;
  progress?: string;
  effect?: object;
  outbox: OutboxRow[];
}

/** `lost`: the lease had passed to another worker, and nothing was written. */
export type Settled = { kind: 'lost' | 'emptied' } | { kind: 'released'; gate: string; bulk: boolean };

type ClaimRow = { line: number } & (Omit<ClaimedJob, 'line'> | { lane: null; dueInMs: number });

interface SettledRow {
  n: number;
  gate: string | null;
  bulk: boolean;
}

function settleSql(schema: string, effects: EffectWriter): string {
  const wasSettled = (job: string): string => `${job} = ANY ((SELECT array_agg(n) FROM settled)::int[])`;
  return `
    WITH settled AS MATERIALIZED (SELECT * FROM ${schema}.settle_jobs($1, $2, $3, $4, $5, $6, $7)),
    effects AS (SELECT * FROM json_to_recordset($8) AS effect (job int, ${effects.columns}) WHERE ${wasSettled('job')}),
    ${effects.writes.map((write, index) => `write_${index} AS (${write}),`).join('\n')}
    shipped AS (${insertIntoOutbox(schema, 10, wasSettled('($9::int[])[n]'))})
    SELECT n, next_gate AS gate, next_bulk AS bulk FROM settled`;
}

/** One service's lanes in Postgres. Each method is one statement, whatever the size of its batch. */
export class LaneStore {
  private readonly enqueueJobs: Statement<{ fresh: number[] }>;
  private readonly claimJobs: Statement<ClaimRow>;
  private readonly renewLeases: Statement<{ held: number[] }>;
  private readonly settleJobs: Statement<SettledRow>;
  private readonly surveyLines: Statement<Line & { dueInMs: number }>;

  constructor(
    private readonly database: Database,
    schema: string,
    effects: EffectWriter,
    readonly leaseMs = LEASE_MS,
  ) {
    this.enqueueJobs = statement(`SELECT ${schema}.enqueue_jobs($1, $2, $3, $4, $5, $6, $7, $8) AS fresh`);
    this.claimJobs = statement(`
      SELECT line, lane_key AS lane, lane_fence AS fence, interrupted, job_position AS position, job_parcel AS parcel,
             job_progress AS progress, age_ms AS "ageMs", due_in_ms AS "dueInMs"
      FROM ${schema}.claim_jobs($1, $2, $3, $4, $5, $6)`);
    this.renewLeases = statement(`SELECT ${schema}.renew_leases($1, $2, $3) AS held`);
    this.settleJobs = statement(settleSql(schema, effects));
    this.surveyLines = statement(`
      SELECT line_gate AS gate, line_tenant_id AS "tenantId", line_bulk AS bulk, due_in_ms AS "dueInMs"
      FROM ${schema}.survey_lines()`);
  }

  /** Says for each job whether it was new. */
  async enqueue(jobs: readonly NewJob[]): Promise<boolean[]> {
    const values = columns(jobs, 'id', 'replay', 'fingerprint', 'lane', 'gate', 'tenantId', 'bulk');
    const [row] = await this.database.run(this.enqueueJobs, [
      ...values,
      textArray(jobs.map(({ parcel }) => parcel)),
    ]);
    const fresh = new Set(row?.fresh);
    return jobs.map((_, index) => fresh.has(index + 1));
  }

  async claim(requests: readonly Request[]): Promise<{ jobs: ClaimedJob[]; remaining: DueLine[] }> {
    const values = columns(requests, 'gate', 'tenantId', 'bulk', 'wanted', 'concurrency');
    const jobs: ClaimedJob[] = [];
    const remaining: DueLine[] = [];
    for (const row of await this.database.run(this.claimJobs, [this.leaseMs, ...values])) {
      const line = requests[row.line - 1] as Line;
      if (row.lane === null) remaining.push({ line, dueInMs: row.dueInMs });
      else jobs.push(Object.assign(row, { line }));
    }
    return { jobs, remaining };
  }

  /** Says for each lease whether it was still held. */
  async renew(leases: readonly Lease[]): Promise<boolean[]> {
    const [row] = await this.database.run(this.renewLeases, [
      this.leaseMs,
      ...columns(leases, 'lane', 'fence'),
    ]);
    const held = new Set(row?.held);
    return leases.map((_, index) => held.has(index + 1));
  }

  async settle(settlements: readonly Settlement[]): Promise<Settled[]> {
    const effects = settlements.flatMap(({ effect }, index) =>
      effect ? [{ job: index + 1, ...effect }] : [],
    );
    const rows = await this.database.run(this.settleJobs, [
      ...columns(settlements, 'lane', 'fence', 'position', 'finished', 'delayMs', 'gate', 'progress'),
      JSON.stringify(effects),
      settlements.flatMap(({ outbox }, index) => outbox.map(() => index + 1)),
      ...outboxColumns(settlements.flatMap(({ outbox }) => outbox)),
    ]);
    const results = settlements.map((): Settled => ({ kind: 'lost' }));
    for (const { n, gate, bulk } of rows)
      results[n - 1] = gate === null ? { kind: 'emptied' } : { kind: 'released', gate, bulk };
    return results;
  }

  async survey(): Promise<DueLine[]> {
    return (await this.database.run(this.surveyLines)).map(({ dueInMs, ...line }) => ({ line, dueInMs }));
  }
}
