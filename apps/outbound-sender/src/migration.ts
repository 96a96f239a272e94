import { sqlMigration } from '#database';
import { SCHEMA } from './schema.js';

export const deliveriesMigration = sqlMigration(
  'Deliveries1798156800100',
  `
-- A row appears when a send ends. Until then, the inbox shows that the message is queued.
CREATE TABLE ${SCHEMA}.deliveries (
  id uuid PRIMARY KEY,
  replay int NOT NULL,
  tenant_id text NOT NULL,
  result text NOT NULL,
  ended_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX deliveries_by_age ON ${SCHEMA}.deliveries (ended_at);

CREATE TABLE ${SCHEMA}.replicas (id uuid PRIMARY KEY, seen_at timestamptz NOT NULL);
`,
);
