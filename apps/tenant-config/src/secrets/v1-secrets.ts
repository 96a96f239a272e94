import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { Bot, Tenant } from '#contracts';
import { columns, Database, statement } from '#database';
import { DamagedSecretError, Keyring, parseCiphertext } from '#secrets';
import { mapBotSecrets, mapTenantSecrets, type SecretMapper } from '#tenancy';
import { SCHEMA } from '../schema.js';
import { Sealer } from './sealer.js';

const DOCUMENTS_PER_STEP = 250;

/** Each table that can hold a tenant or a bot from before there were data keys, and what says which it is. */
const HOLDERS = { tenants: `'tenant'`, bots: `'bot'`, config_history: 'kind' };

interface Stored {
  kind: 'tenant' | 'bot';
  document: string;
}

const SUSPECTS = statement<Stored>(
  Object.entries(HOLDERS)
    .map(
      ([table, kind]) => `
        SELECT ${kind} AS kind, document FROM ${SCHEMA}.${table}
        WHERE ${kind} IN ('tenant', 'bot') AND document LIKE '%"v1.local-%'`,
    )
    .join(' UNION ALL '),
);

function mapV1({ kind, document }: Stored, map: SecretMapper): string {
  const mapOne: SecretMapper = (sealed, ...rest) =>
    parseCiphertext(sealed)?.format === 'v1' ? map(sealed, ...rest) : sealed;
  const item: unknown = JSON.parse(document);
  return JSON.stringify(
    kind === 'tenant' ? mapTenantSecrets(item as Tenant, mapOne) : mapBotSecrets(item as Bot, mapOne),
  );
}

function v1In(stored: Stored): { sealed: string; tenantId: string | null }[] {
  const found: ReturnType<typeof v1In> = [];
  mapV1(stored, (sealed, _owner, tenantId) => (found.push({ sealed, tenantId }), sealed));
  return found;
}

/** The secrets that a master key seals itself, as all were before there were data keys. */
@Injectable()
export class V1Secrets {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly sealer: Sealer,
  ) {}

  /** The master key of each. */
  async keyIds(): Promise<string[]> {
    const secrets = (await this.database.run(SUSPECTS)).flatMap(v1In);
    return secrets.map(({ sealed }) => parseCiphertext(sealed)?.keyId ?? '');
  }

  /** Seals some with data keys, and returns the write that stores them. Undefined when none is left. */
  async nextUpgrade(): Promise<((manager: EntityManager) => Promise<number>) | undefined> {
    const suspects = await this.database.run(SUSPECTS);
    const documents = suspects.filter((stored) => v1In(stored).length > 0).slice(0, DOCUMENTS_PER_STEP);
    const secrets = documents.flatMap(v1In);
    if (secrets.length === 0) return undefined;

    const oldKeys = await this.keyring.unlock(
      [],
      secrets.map(({ sealed }) => sealed),
    );
    const newKeys = await this.sealer.keysOf(new Set(secrets.map(({ tenantId }) => tenantId)));
    const upgrade: SecretMapper = (sealed, owner, tenantId) => {
      try {
        return newKeys.seal(oldKeys.open(sealed, owner), owner, tenantId);
      } catch (error) {
        // It stays damaged, but no longer holds on to the master key.
        if (error instanceof DamagedSecretError) return sealed.replace('v1', 'v2');
        throw error;
      }
    };
    const pairs = documents.map((stored) => ({ before: stored.document, after: mapV1(stored, upgrade) }));
    return async (manager) => {
      // A document that was edited meanwhile does not match, and keeps its edit.
      for (const table of Object.keys(HOLDERS)) {
        await manager.query(
          `UPDATE ${SCHEMA}.${table} SET document = pair.after
           FROM unnest($1::text[], $2::text[]) AS pair (before, after) WHERE document = pair.before`,
          columns(pairs, 'before', 'after'),
        );
      }
      return secrets.length;
    };
  }
}
