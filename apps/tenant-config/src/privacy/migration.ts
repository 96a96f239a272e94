import { sqlMigration } from '#database';
import { SCHEMA } from '../schema.js';

export const erasuresMigration = sqlMigration(
  'Erasures1798243200502',
  `
-- "person" is whom it erases, as JSON, and is cleared when it completes. While a replica holds "lease", "due_at" is
-- when that ends.
CREATE TABLE ${SCHEMA}.erasures (
  id uuid PRIMARY KEY,
  position bigint GENERATED ALWAYS AS IDENTITY,
  tenant_id text NOT NULL,
  kind text NOT NULL,
  person text,
  progress text NOT NULL,
  lease uuid,
  due_at timestamptz NOT NULL DEFAULT now(),
  created_at timestamptz NOT NULL DEFAULT now(),
  completed_at timestamptz
);
CREATE INDEX erasures_by_tenant ON ${SCHEMA}.erasures (tenant_id, position);
CREATE INDEX running_erasures ON ${SCHEMA}.erasures (due_at) WHERE completed_at IS NULL;
`,
);
