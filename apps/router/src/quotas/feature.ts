import { quotasFeature } from '#quotas';
import { combine, type Feature } from '#service';
import { SCHEMA } from '../schema.js';
import { KnownQueriesController, queriesMigration } from './known-queries.controller.js';

export const quotas: Feature = combine(
  quotasFeature({ stage: 'router', schema: SCHEMA, direction: 'inbound', suspends: 'all' }),
  { controllers: [KnownQueriesController], migrations: [queriesMigration] },
);
