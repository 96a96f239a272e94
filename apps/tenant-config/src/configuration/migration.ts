import { sqlMigration } from '#database';
import { SCHEMA } from '../schema.js';

export const versionsMigration = sqlMigration(
  'Versions1798243200200',
  `
CREATE TABLE ${SCHEMA}.profiles (id text PRIMARY KEY, format int NOT NULL DEFAULT 1, document text NOT NULL);
CREATE TABLE ${SCHEMA}.handlers (id text PRIMARY KEY, format int NOT NULL DEFAULT 1, document text NOT NULL);

-- Each tenant counts its own changes, since the installation's count would show how often others make theirs.
ALTER TABLE ${SCHEMA}.tenants ADD version int NOT NULL DEFAULT 0;

-- The version that was in force when history began to be kept.
ALTER TABLE ${SCHEMA}.head ADD history_from int NOT NULL DEFAULT 0;
UPDATE ${SCHEMA}.head SET history_from = version;

-- One row for each item that a version changed. "document" is the item as it was before, secrets sealed, and null
-- if there was none. "tenant_version" is null for what the item's tenant is not shown.
CREATE TABLE ${SCHEMA}.config_history (
  version int,
  kind text,
  id text,
  action text,
  tenant_id text,
  tenant_version int,
  at timestamptz NOT NULL DEFAULT now(),
  actor text NOT NULL,
  is_rollback boolean NOT NULL,
  format int NOT NULL DEFAULT 1,
  document text,
  PRIMARY KEY (version, kind, id, action)
);
CREATE INDEX config_history_by_tenant ON ${SCHEMA}.config_history (tenant_id, tenant_version);
`,
);

export const queuesMigration = sqlMigration(
  'Queues1798243200700',
  `CREATE TABLE ${SCHEMA}.queues (id text PRIMARY KEY, format int NOT NULL DEFAULT 1, document text NOT NULL);`,
);
