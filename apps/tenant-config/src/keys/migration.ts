import { sqlMigration } from '#database';
import { SCHEMA } from '../schema.js';

export const keysMigration = sqlMigration(
  'Keys1798243200001',
  `
-- A tenant's keys go with it, so that none opens a later tenant of the same id.
CREATE TABLE ${SCHEMA}.api_keys (
  id uuid PRIMARY KEY,
  tenant_id text NOT NULL REFERENCES ${SCHEMA}.tenants ON DELETE CASCADE,
  hash text NOT NULL UNIQUE,
  hint text NOT NULL,
  name text,
  scopes text[] NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  expires_at timestamptz,
  revoked_at timestamptz
);
CREATE INDEX api_keys_by_tenant ON ${SCHEMA}.api_keys (tenant_id, id);
`,
);
