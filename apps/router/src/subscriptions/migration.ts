import { sqlMigration } from '#database';
import { SCHEMA } from '../schema.js';
import { ENDING_FUNCTIONS, FUNCTIONS } from './functions.js';

export const subscriptionsMigration = sqlMigration(
  'Subscriptions1798500000301',
  `
CREATE TABLE ${SCHEMA}.subscriptions (
  user_key uuid NOT NULL,
  topic text NOT NULL,
  tenant_id text NOT NULL,
  bot_id text NOT NULL,
  user_id text NOT NULL,
  phone text,
  phone_key uuid,
  name text,
  language text,

  -- Where its events go.
  conversation_id uuid NOT NULL,
  account_id text,
  chat jsonb,
  guild_id text,

  -- Where broadcasts go, and the keys under which that chat can be muted.
  destination jsonb,
  destination_key uuid,
  is_personal boolean,
  mute_keys uuid[],

  started_at timestamptz NOT NULL,
  changed_at timestamptz NOT NULL,
  expires_at timestamptz,
  ended_at timestamptz,
  -- Changes for which no event has been raised yet.
  news jsonb[] NOT NULL,
  -- What last changed it, so that a repeat changes nothing. For that the row outlives the subscription.
  causes uuid[] NOT NULL,
  depth int NOT NULL,
  retired_at timestamptz,
  PRIMARY KEY (user_key, topic)
);
CREATE INDEX subscriptions_by_tenant ON ${SCHEMA}.subscriptions (tenant_id, user_key, topic);
CREATE INDEX subscriptions_by_topic ON ${SCHEMA}.subscriptions (tenant_id, topic, bot_id, destination_key) WHERE ended_at IS NULL;
CREATE INDEX subscriptions_by_chat ON ${SCHEMA}.subscriptions (destination_key);
CREATE INDEX subscriptions_by_phone ON ${SCHEMA}.subscriptions (phone_key) WHERE phone_key IS NOT NULL;
CREATE INDEX subscriptions_retired ON ${SCHEMA}.subscriptions (retired_at) WHERE retired_at IS NOT NULL;

-- Chats that broadcasts pass by. A lifted row stays for a while, so that a repeat of its cause is known to be older.
CREATE TABLE ${SCHEMA}.mutes (
  key uuid NOT NULL,
  reason text NOT NULL,
  tenant_id text NOT NULL,
  bot_id text NOT NULL,
  chat_id text,
  changed_at timestamptz NOT NULL,
  lifted_at timestamptz,
  PRIMARY KEY (key, reason)
);
CREATE INDEX mutes_lifted ON ${SCHEMA}.mutes (lifted_at) WHERE lifted_at IS NOT NULL;
${FUNCTIONS}`,
);

/** Nothing lifts a mute under a channel's username. */
export const usernameMutesMigration = sqlMigration(
  'UsernameMutes1798900000001',
  `DELETE FROM ${SCHEMA}.mutes WHERE reason = 'blocked' AND chat_id LIKE '@%'`,
);

export const endByUserMigration = sqlMigration('EndSubscriptionsByUser1799300000001', ENDING_FUNCTIONS);
