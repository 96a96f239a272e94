import { quotasFeature } from '#quotas';
import { combine, type Feature } from '#service';
import { SCHEMA } from '../schema.js';
import { KnownQueriesController } from './known-queries.controller.js';
import { queriesMigration } from './migration.js';

export const quotas: Feature = combine(
  quotasFeature({ stage: 'router', schema: SCHEMA, direction: 'inbound', suspends: 'all' }),
  { controllers: [KnownQueriesController], migrations: [queriesMigration] },
);
