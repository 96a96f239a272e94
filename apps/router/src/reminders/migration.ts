import { sqlMigration } from '#database';
import { SCHEMA } from '../schema.js';

/** The tenants that have sent a button with metadata. */
export const metadataUsersMigration = sqlMigration(
  'MetadataUsers1798500000801',
  `CREATE TABLE ${SCHEMA}.metadata_users (key uuid PRIMARY KEY, tenant_id text NOT NULL)`,
);
