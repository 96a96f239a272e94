import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Deed } from '#contracts';
import { Database, type Reach, statement } from '#database';
import type { Caller } from '#service';
import { recordDeeds } from '../audit/audit-log.js';
import { SCHEMA } from '../schema.js';
import type { ErasureRecord } from './progress.js';

export const RUNNING_ERASURES_MAX = 100;

/** Longer than a turn. Two replicas that overlap only repeat each other's steps. */
const LEASE_SECONDS = 10;

export type LeasedErasure = ErasureRecord & { lease: string };

const COLUMNS = 'id, position, tenant_id, kind, person::json, progress::json, created_at, completed_at';

const INSERT = `
  INSERT INTO ${SCHEMA}.erasures (id, tenant_id, kind, person, progress) VALUES ($1, $2, $3, $4, $5) RETURNING ${COLUMNS}`;

const SELECT_RUNNING = `SELECT ${COLUMNS} FROM ${SCHEMA}.erasures WHERE (tenant_id, kind) = ($1, $2) AND completed_at IS NULL`;

/** A key is not shown the erasure of an earlier tenant of its id. */
const SELECT = statement<ErasureRecord>(`
  SELECT ${COLUMNS} FROM ${SCHEMA}.erasures
  WHERE tenant_id = $1 AND ($2::uuid IS NULL OR id = $2) AND ($3::bigint IS NULL OR position < $3) AND ($4 OR kind = 'user')
  ORDER BY position DESC LIMIT $5`);

const CLAIM = statement<LeasedErasure>(`
  UPDATE ${SCHEMA}.erasures SET lease = gen_random_uuid(), due_at = now() + interval '${LEASE_SECONDS} s'
  WHERE id = ANY (ARRAY(
    SELECT id FROM ${SCHEMA}.erasures WHERE completed_at IS NULL AND due_at <= now() ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED
  )) RETURNING ${COLUMNS}, lease`);

const SAVE = statement(`
  UPDATE ${SCHEMA}.erasures SET person = $3, progress = $4, lease = NULL, due_at = now() + $5::float8 * interval '1 ms'
  WHERE (id, lease) = ($1, $2)`);

const KEEP_PERSON = statement(
  `UPDATE ${SCHEMA}.erasures SET person = $3 WHERE (id, lease) = ($1, $2) RETURNING 1`,
);

const COMPLETE = `
  WITH completed AS (
    UPDATE ${SCHEMA}.erasures SET person = NULL, progress = $3, lease = NULL, completed_at = now()
    WHERE (id, lease) = ($1, $2) RETURNING id
  ) SELECT id FROM completed`;

const NEXT_DUE = statement<{ in_ms: number | null }>(`
  SELECT date_part('epoch', min(due_at) - now()) * 1000 AS in_ms FROM ${SCHEMA}.erasures WHERE completed_at IS NULL`);

const SELECT_VACATED = statement<{ tenant_id: string }>(`
  SELECT tenant_id FROM ${SCHEMA}.erasures e WHERE kind = 'tenant' AND completed_at IS NULL
    AND NOT EXISTS (SELECT FROM ${SCHEMA}.tenants WHERE tenant_id = e.tenant_id)`);

/** By the audit log, which forgets nothing, and whose order depends on no clock. */
const SELECT_UNERASED = statement<{ tenant_id: string }>(`
  SELECT tenant_id FROM (
    SELECT tenant_id, max(position) AS position FROM ${SCHEMA}.audit
    WHERE tenant_id = ANY ($1) AND action = 'tenant.removed' GROUP BY tenant_id
  ) removal WHERE NOT EXISTS (
    SELECT FROM ${SCHEMA}.erasures e JOIN ${SCHEMA}.audit done ON done.target = e.id::text
    WHERE (e.tenant_id, e.kind) = (removal.tenant_id, 'tenant')
      AND done.tenant_id IS NULL AND done.position > removal.position AND done.action = 'erasure.completed'
  ) ORDER BY tenant_id`);

/** A tenant's erasure concerns the installation: the id's next tenant must not read of it. */
function deedOf({ id, kind, tenant_id }: ErasureRecord, verb: string, details?: object): Deed {
  return kind === 'user'
    ? { tenant_id, action: `erasure.${verb}`, target: id, details: { kind, ...details } }
    : { tenant_id: null, action: `erasure.${verb}`, target: id, details: { kind, tenant_id, ...details } };
}

@Injectable()
export class ErasuresRepository {
  constructor(private readonly database: Database) {}

  /** A tenant that is being erased is not erased twice. Returns nothing if too many of its users are. */
  add(
    caller: Caller,
    { tenant_id, kind, person, progress }: Pick<ErasureRecord, 'tenant_id' | 'kind' | 'person' | 'progress'>,
  ): Promise<ErasureRecord | undefined> {
    return this.database.for(caller).transaction(async (manager) => {
      await manager.query(`SELECT pg_advisory_xact_lock(hashtext('erasures'), hashtext($1))`, [tenant_id]);
      const running = await manager.query<ErasureRecord[]>(SELECT_RUNNING, [tenant_id, kind]);
      if (kind === 'tenant' && running[0]) return running[0];
      if (running.length >= RUNNING_ERASURES_MAX) return undefined;
      const values = [
        randomUUID(),
        tenant_id,
        kind,
        person && JSON.stringify(person),
        JSON.stringify(progress),
      ];
      const added = await manager.query<ErasureRecord[]>(INSERT, values);
      await recordDeeds(
        manager,
        caller.actor,
        added.map((erasure) => deedOf(erasure, 'requested')),
      );
      return added[0];
    });
  }

  find(
    reach: Reach,
    filter: { tenant_id: string; id?: string; cursor?: string },
    take = 1,
  ): Promise<ErasureRecord[]> {
    const { tenant_id, id, cursor } = filter;
    return this.database.for(reach).run(SELECT, [tenant_id, id, cursor, reach.tenantId === undefined, take]);
  }

  claim(count: number): Promise<LeasedErasure[]> {
    return this.database.run(CLAIM, [count]);
  }

  async save({ id, lease, person, progress }: LeasedErasure, restMs: number): Promise<void> {
    await this.database.run(SAVE, [
      id,
      lease,
      person && JSON.stringify(person),
      JSON.stringify(progress),
      restMs,
    ]);
  }

  /** To be called before any step, which deletes the rows that the person's other ids were found by. */
  async keepPerson({ id, lease, person }: LeasedErasure): Promise<void> {
    const kept = await this.database.run(KEEP_PERSON, [id, lease, JSON.stringify(person)]);
    if (kept.length === 0) throw new Error('another replica has taken the erasure over');
  }

  complete(erasure: LeasedErasure): Promise<void> {
    const { id, lease, progress } = erasure;
    const erased = progress.services.reduce((sum, service) => sum + service.erased, 0);
    return this.database.transaction(async (manager) => {
      const completed = await manager.query<unknown[]>(COMPLETE, [id, lease, JSON.stringify(progress)]);
      if (completed.length > 0)
        await recordDeeds(manager, progress.actor, [deedOf(erasure, 'completed', { erased })]);
    });
  }

  async nextDueInMs(): Promise<number> {
    return (await this.database.run(NEXT_DUE))[0]?.in_ms ?? Infinity;
  }

  /** Those of the ids whose last tenant was removed, and has not been erased since. */
  async unerasedAmong(ids: string[]): Promise<string[]> {
    return (await this.database.run(SELECT_UNERASED, [ids])).map(({ tenant_id }) => tenant_id);
  }

  /** The tenants that have left the configuration and are still being erased. */
  async vacatedIds(): Promise<string[]> {
    return (await this.database.run(SELECT_VACATED)).map(({ tenant_id }) => tenant_id);
  }
}
