import { sqlMigration } from '#database';
import { SCHEMA } from '../schema.js';

/** In the router's inbox, the fingerprint of a query is the id of its answer. Other events have none. */
export const queriesMigration = sqlMigration(
  'Queries1798243200402',
  `CREATE INDEX inbox_by_answer ON ${SCHEMA}.inbox (fingerprint) WHERE fingerprint IS NOT NULL`,
);
