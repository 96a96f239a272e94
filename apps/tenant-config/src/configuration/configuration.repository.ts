import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type EntityManager, In, MoreThan, type ObjectLiteral } from 'typeorm';
import type { Bot, Configuration, Tenant } from '#contracts';
import { Database } from '#database';
import type { Snapshot } from '#tenancy';
import { BotEntity, type Head, HeadEntity, TenantEntity } from './entities.js';

/** What to store. Secrets are sealed, here and in everything that this repository returns. */
export interface Writes {
  saved: Configuration;
  removed: { tenants: string[]; bots: string[] };
}

const THE_HEAD = { only_row: true };

async function readAll(manager: EntityManager): Promise<Configuration> {
  const tenants = await manager.find(TenantEntity);
  const bots = await manager.find(BotEntity);
  return {
    profiles: [],
    handlers: [],
    tenants: tenants.map(({ document }) => document),
    bots: bots.map(({ document }) => document),
  };
}

async function write(manager: EntityManager, { saved, removed }: Writes): Promise<void> {
  const tenants = saved.tenants.map((document) => ({ tenant_id: document.id, document }));
  const bots = saved.bots.map((document) => ({ id: document.id, tenant_id: document.tenant, document }));
  // TypeORM's type for a partial row cannot describe the free-form parts of a document.
  if (tenants.length > 0) await manager.upsert<ObjectLiteral>(TenantEntity, tenants, ['tenant_id']);
  if (bots.length > 0) await manager.upsert(BotEntity, bots, ['id']);
  if (removed.bots.length > 0) await manager.delete(BotEntity, { id: In(removed.bots) });
  if (removed.tenants.length > 0) await manager.delete(TenantEntity, { tenant_id: In(removed.tenants) });
}

@Injectable()
export class ConfigurationRepository {
  constructor(private readonly database: Database) {}

  head(): Promise<Head> {
    return this.database.repository(HeadEntity, (heads) => heads.findOneByOrFail(THE_HEAD));
  }

  snapshot(): Promise<Snapshot> {
    return this.database.orm((dataSource) =>
      dataSource.transaction('REPEATABLE READ', async (manager) => {
        const { version, revision } = await manager.findOneByOrFail(HeadEntity, THE_HEAD);
        return { format: 1, version, revision, ...(await readAll(manager)) };
      }),
    );
  }

  /** Stores all of `writes` and advances the head, or does nothing if someone else has moved it since `base`. */
  commit(base: Head, writes: Writes): Promise<Head | undefined> {
    return this.database.orm((dataSource) =>
      dataSource.transaction(async (manager) => {
        const head = { version: base.version + 1, revision: randomUUID() };
        const { affected } = await manager.update(HeadEntity, { revision: base.revision }, head);
        if (!affected) return undefined;
        await write(manager, writes);
        return head;
      }),
    );
  }

  async tenants(query: { id?: string; after?: string; take?: number }): Promise<Tenant[]> {
    const where = { tenant_id: query.id ?? MoreThan(query.after ?? '') };
    const rows = await this.database.repository(TenantEntity, (tenants) =>
      tenants.find({ where, order: { tenant_id: 'ASC' }, take: query.take }),
    );
    return rows.map(({ document }) => document);
  }

  async bots(query: { id?: string; tenantId?: string; after?: string; take?: number }): Promise<Bot[]> {
    const where = {
      id: query.id ?? MoreThan(query.after ?? ''),
      ...(query.tenantId && { tenant_id: query.tenantId }),
    };
    const rows = await this.database.repository(BotEntity, (bots) =>
      bots.find({ where, order: { id: 'ASC' }, take: query.take }),
    );
    return rows.map(({ document }) => document);
  }
}
