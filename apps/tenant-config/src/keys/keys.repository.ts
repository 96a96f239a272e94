import { Injectable } from '@nestjs/common';
import type { ApiKey, KeyRequest } from '#contracts';
import { Database, type Reach, statement } from '#database';
import type { Caller } from '#service';
import { recordDeeds } from '../audit/audit-log.js';
import { SCHEMA } from '../schema.js';

export const LIVE_KEYS_MAX = 200;

export interface NewKey extends KeyRequest {
  id: string;
  hash: string;
  hint: string;
}

const timeOf = (column: string): string =>
  `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS ${column}`;
const SHOWN = `id, tenant_id, name, scopes, hint, ${['created_at', 'expires_at', 'revoked_at'].map(timeOf).join(', ')}`;

const SELECT = statement<ApiKey>(`
  SELECT ${SHOWN} FROM ${SCHEMA}.api_keys
  WHERE ($1::uuid IS NULL OR id = $1) AND ($2::text IS NULL OR tenant_id = $2) AND ($3::uuid IS NULL OR id > $3)
  ORDER BY id LIMIT $4`);

const SELECT_BY_HASH = statement<ApiKey & { hash: string }>(
  `SELECT hash, ${SHOWN} FROM ${SCHEMA}.api_keys WHERE hash = ANY ($1) AND revoked_at IS NULL`,
);

/** The lock makes requests for one tenant count its keys in turn. */
const LOCK_TENANT = `SELECT true FROM ${SCHEMA}.tenants WHERE tenant_id = $1 FOR NO KEY UPDATE`;

const INSERT = `
  INSERT INTO ${SCHEMA}.api_keys (id, tenant_id, hash, hint, name, scopes, expires_at)
  SELECT $1, $2, $3, $4, $5, $6, $7
  WHERE ${LIVE_KEYS_MAX} > (
    SELECT count(*) FROM ${SCHEMA}.api_keys
    WHERE tenant_id = $2 AND revoked_at IS NULL AND coalesce(expires_at > now(), true)
  ) RETURNING ${SHOWN}`;

const REVOKE = `
  WITH revoked AS (UPDATE ${SCHEMA}.api_keys SET revoked_at = now() WHERE id = $1 AND revoked_at IS NULL RETURNING tenant_id)
  SELECT tenant_id FROM revoked`;

@Injectable()
export class KeysRepository {
  constructor(private readonly database: Database) {}

  find(
    reach: Reach,
    query: { id?: string; tenant_id?: string; cursor?: string },
    take = 1,
  ): Promise<ApiKey[]> {
    return this.database.for(reach).run(SELECT, [query.id, query.tenant_id, query.cursor, take]);
  }

  async byHash(hashes: string[]): Promise<Map<string, ApiKey>> {
    const rows = await this.database.run(SELECT_BY_HASH, [hashes]);
    return new Map(rows.map(({ hash, ...key }) => [hash, key]));
  }

  add(caller: Caller, key: NewKey): Promise<ApiKey | 'no tenant' | 'too many'> {
    const { id, tenant_id, hash, hint, name, scopes, expires_at } = key;
    return this.database.for(caller).transaction(async (manager) => {
      if ((await manager.query<unknown[]>(LOCK_TENANT, [tenant_id])).length === 0) return 'no tenant';
      const values = [id, tenant_id, hash, hint, name, scopes, expires_at && new Date(expires_at)];
      const [added] = await manager.query<ApiKey[]>(INSERT, values);
      if (!added) return 'too many';
      const details = { name, scopes, expires_at };
      await recordDeeds(manager, caller.actor, [{ tenant_id, action: 'key.created', target: id, details }]);
      return added;
    });
  }

  revoke(caller: Caller, id: string): Promise<void> {
    return this.database.for(caller).transaction(async (manager) => {
      const revoked = await manager.query<{ tenant_id: string }[]>(REVOKE, [id]);
      const deeds = revoked.map(({ tenant_id }) => ({ tenant_id, action: 'key.revoked', target: id }));
      await recordDeeds(manager, caller.actor, deeds);
    });
  }
}
