import type { Type } from '@nestjs/common';
import type { EntitySchema } from 'typeorm';
import type { SchemaMigrations } from '#database';

/** What an app exports so that it can be migrated and run, alone or with others. */
export interface ServiceDefinition extends SchemaMigrations {
  name: string;
  module: Type;
  /** `webhooks` can work with either the broker or Postgres. `api` needs Postgres and the admin token. */
  serves: 'webhooks' | 'api';
  entities?: EntitySchema[];
}
