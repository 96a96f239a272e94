import { sampleSparingly, sqlMigration } from '#database';
import { SCHEMA } from '../schema.js';

export const transcriptsMigration = sqlMigration(
  'Transcripts1798500000101',
  `
-- One row for an event and its replies, never updated. In a private chat it costs two index entries.
CREATE TABLE ${SCHEMA}.turns (
  conversation_id uuid NOT NULL,
  place bigint GENERATED ALWAYS AS IDENTITY,
  ended_at timestamptz NOT NULL,
  event_id uuid,
  -- Instead, for a message that was recorded once it was sent.
  sent_id uuid,
  -- Only where the conversation may not say whose turn it is.
  user_key uuid,
  version smallint NOT NULL DEFAULT 1,
  entry_count smallint NOT NULL,
  tenant_id text NOT NULL,
  entries text NOT NULL,
  PRIMARY KEY (conversation_id, place)
);
CREATE INDEX turns_by_age ON ${SCHEMA}.turns (ended_at);
CREATE INDEX turns_by_user ON ${SCHEMA}.turns (user_key) WHERE user_key IS NOT NULL;
CREATE UNIQUE INDEX turns_by_sent_id ON ${SCHEMA}.turns (sent_id) WHERE sent_id IS NOT NULL;
`,
);

export const turnStatisticsMigration = sqlMigration(
  'TurnStatistics1799200000002',
  sampleSparingly(`${SCHEMA}.turns`),
);
