import { sqlMigration } from '#database';
import { SCHEMA } from './schema.js';

export const deadLettersMigration = sqlMigration(
  'DeadLetters1798156800100',
  `
-- "letter" is the whole dead letter as JSON. Retrying or discarding clears it and keeps the row, so that the
-- broker cannot bring the letter back by delivering it again.
CREATE TABLE ${SCHEMA}.dead_letters (
  id uuid PRIMARY KEY,
  position bigint GENERATED ALWAYS AS IDENTITY,
  tenant_id text,
  bot_id text,
  trace_id text NOT NULL,
  stage text NOT NULL,
  reason text NOT NULL,
  status text NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'retried', 'discarded')),
  letter text CHECK ((letter IS NOT NULL) = (status = 'open')),
  created_at timestamptz NOT NULL,
  stored_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX open_letters ON ${SCHEMA}.dead_letters (position) WHERE status = 'open';
CREATE INDEX open_letters_by_tenant ON ${SCHEMA}.dead_letters (tenant_id, position) WHERE status = 'open';
-- It holds all that is counted or filtered by, so that counting does not read the letters.
CREATE INDEX open_letters_by_reason ON ${SCHEMA}.dead_letters (reason, position)
  INCLUDE (tenant_id, bot_id, stage, created_at) WHERE status = 'open';
CREATE INDEX open_letters_by_trace ON ${SCHEMA}.dead_letters (trace_id) WHERE status = 'open';
CREATE INDEX open_letters_by_arrival ON ${SCHEMA}.dead_letters (stored_at, id) WHERE status = 'open';
CREATE INDEX dead_letters_by_age ON ${SCHEMA}.dead_letters (created_at);
`,
);

export const lettersByBotMigration = sqlMigration(
  'LettersByBot1799100000002',
  `CREATE INDEX open_letters_by_bot ON ${SCHEMA}.dead_letters (bot_id, position) WHERE status = 'open'`,
);
