import { sqlMigration } from '#database';
import { SCHEMA } from '../schema.js';

export const identitiesMigration = sqlMigration(
  'Identities1798243200501',
  `
-- What finds a user's rows. None of it changes with an ordinary message, so none costs one an index entry.
ALTER TABLE ${SCHEMA}.users ADD direct_chats text[] NOT NULL DEFAULT '{}';
CREATE INDEX users_by_phone ON ${SCHEMA}.users (phone) WHERE phone IS NOT NULL;
CREATE INDEX conversations_by_user ON ${SCHEMA}.conversations (last_user);

ALTER TABLE ${SCHEMA}.aliases ADD name text, ADD former text, ADD written_at timestamptz NOT NULL DEFAULT now();
CREATE INDEX aliases_by_original ON ${SCHEMA}.aliases (original);
CREATE INDEX aliases_by_former ON ${SCHEMA}.aliases (former) WHERE former IS NOT NULL;
`,
);
