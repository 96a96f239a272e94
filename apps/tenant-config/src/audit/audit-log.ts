import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { type Actor, type AuditEntry, auditEntryOf, type AuditQuery, type Deed } from '#contracts';
import { columns, Database, type Reach, statement } from '#database';
import { SCHEMA } from '../schema.js';

export interface AuditRow {
  position: string;
  entry: string;
}

const APPEND = statement(`
  INSERT INTO ${SCHEMA}.audit (id, at, key_id, tenant_id, action, target, entry)
  SELECT * FROM unnest($1::uuid[], $2::timestamptz[], $3::uuid[], $4::text[], $5::text[], $6::text[], $7::text[])
  ON CONFLICT DO NOTHING`);

/**
 * SQL for where a tenant's own entries begin, and an earlier tenant's of that id end. That one's removal would not
 * do: its dead letters can still be discarded afterwards, and its users' erasures complete.
 */
export function creationOf(tenantId: string): string {
  return `(
    SELECT coalesce(max(creation.position), 0) FROM ${SCHEMA}.audit creation
    WHERE creation.tenant_id = ${tenantId} AND creation.action = 'tenant.created')`;
}

const SELECT = statement<AuditRow>(`
  SELECT position, entry FROM ${SCHEMA}.audit
  WHERE ($1::text IS NULL OR tenant_id = $1) AND ($2::text IS NULL OR $2 IN (action, split_part(action, '.', 1)))
    AND ($3::text IS NULL OR target = $3) AND ($4::uuid IS NULL OR key_id = $4)
    AND ($5::timestamptz IS NULL OR at >= $5) AND ($6::timestamptz IS NULL OR at <= $6)
    AND ($7::bigint IS NULL OR position < $7)
    AND position >= ${creationOf('$9')}
  ORDER BY position DESC LIMIT $8`);

function valuesOf(entries: AuditEntry[]): unknown[] {
  const rows = entries.map((entry) => {
    const { id, at, actor, tenant_id, action, target } = entry;
    return { id, at, key_id: actor.key_id, tenant_id, action, target, entry: JSON.stringify(entry) };
  });
  return columns(rows, 'id', 'at', 'key_id', 'tenant_id', 'action', 'target', 'entry');
}

/** Where the operator works from is not a tenant's business. */
export function actorAsTenantsSee(actor: Actor): Actor {
  return actor.kind === 'operator' ? { kind: actor.kind } : actor;
}

export function asTenantsSee(entry: AuditEntry): AuditEntry {
  return { ...entry, actor: actorAsTenantsSee(entry.actor) };
}

/** Records deeds in the transaction that does them. Other services ship theirs through their outbox. */
export async function recordDeeds(manager: EntityManager, actor: Actor, deeds: Deed[]): Promise<void> {
  await manager.query(APPEND.text, valuesOf(deeds.map((deed) => auditEntryOf(actor, deed))));
}

@Injectable()
export class AuditLog {
  constructor(private readonly database: Database) {}

  async append(entries: AuditEntry[]): Promise<void> {
    await this.database.run(APPEND, valuesOf(entries));
  }

  find(reach: Reach, query: AuditQuery, take: number): Promise<AuditRow[]> {
    const { tenant_id, action, target, key_id, since, until, cursor } = query;
    const [from, to] = [since, until].map((time) => time && new Date(time));
    return this.database
      .for(reach)
      .run(SELECT, [tenant_id, action, target, key_id, from, to, cursor, take, reach.tenantId]);
  }
}
