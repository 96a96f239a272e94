import { sqlMigration } from '#database';
import { SCHEMA } from './schema.js';

export const configurationMigration = sqlMigration(
  'Configuration1798156800100',
  `
-- Every change locks and advances this row, so changes apply one at a time.
CREATE TABLE ${SCHEMA}.head (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  version int NOT NULL,
  revision uuid NOT NULL
);
INSERT INTO ${SCHEMA}.head (version, revision) VALUES (0, gen_random_uuid());

-- "document" is JSON with every secret sealed, in the format that "format" numbers.
CREATE TABLE ${SCHEMA}.tenants (
  tenant_id text PRIMARY KEY,
  format int NOT NULL DEFAULT 1,
  document text NOT NULL
);

CREATE TABLE ${SCHEMA}.bots (
  id text PRIMARY KEY,
  tenant_id text NOT NULL REFERENCES ${SCHEMA}.tenants,
  format int NOT NULL DEFAULT 1,
  document text NOT NULL
);
CREATE INDEX bots_by_tenant ON ${SCHEMA}.bots (tenant_id);

-- "retry_at" is null once Telegram has accepted the settings that "fingerprint" stands for.
CREATE TABLE ${SCHEMA}.webhook_registrations (
  bot_id text PRIMARY KEY,
  tenant_id text NOT NULL,
  fingerprint uuid NOT NULL,
  retry_at timestamptz,
  error text
);
`,
);
