import { EntitySchema } from 'typeorm';
import type { Bot, Handler, Profile, SharedQueue, Tenant } from '#contracts';
import { SCHEMA } from '../schema.js';

export interface Head {
  version: number;
  revision: string;
}

export const HeadEntity = new EntitySchema<Head & { only_row: boolean }>({
  name: 'Head',
  schema: SCHEMA,
  tableName: 'head',
  columns: {
    only_row: { type: 'boolean', primary: true },
    version: { type: 'int' },
    revision: { type: 'uuid' },
  },
});

export const TenantEntity = new EntitySchema<{ tenant_id: string; document: Tenant }>({
  name: 'Tenant',
  schema: SCHEMA,
  tableName: 'tenants',
  columns: { tenant_id: { type: 'text', primary: true }, document: { type: 'simple-json' } },
});

export const BotEntity = new EntitySchema<{ id: string; tenant_id: string; document: Bot }>({
  name: 'Bot',
  schema: SCHEMA,
  tableName: 'bots',
  columns: {
    id: { type: 'text', primary: true },
    tenant_id: { type: 'text' },
    document: { type: 'simple-json' },
  },
});

export const ProfileEntity = new EntitySchema<{ id: string; document: Profile }>({
  name: 'Profile',
  schema: SCHEMA,
  tableName: 'profiles',
  columns: { id: { type: 'text', primary: true }, document: { type: 'simple-json' } },
});

export const HandlerEntity = new EntitySchema<{ id: string; document: Handler }>({
  name: 'Handler',
  schema: SCHEMA,
  tableName: 'handlers',
  columns: { id: { type: 'text', primary: true }, document: { type: 'simple-json' } },
});

export const QueueEntity = new EntitySchema<{ id: string; document: SharedQueue }>({
  name: 'Queue',
  schema: SCHEMA,
  tableName: 'queues',
  columns: { id: { type: 'text', primary: true }, document: { type: 'simple-json' } },
});
