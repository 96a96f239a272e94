import { sqlMigration } from '#database';
import { SCHEMA } from '../schema.js';

export const ticketsMigration = sqlMigration(
  'Tickets1798500000501',
  `
CREATE TABLE ${SCHEMA}.ticket_numbers (tenant_id text PRIMARY KEY, latest int NOT NULL);

CREATE TABLE ${SCHEMA}.tickets (
  id uuid PRIMARY KEY,
  version smallint NOT NULL DEFAULT 1,
  tenant_id text NOT NULL,
  number int NOT NULL,
  bot_id text NOT NULL,
  conversation_id uuid NOT NULL,
  user_id text,
  whereabouts text NOT NULL,
  destination text NOT NULL,
  reason text,
  assignee text,
  -- An agent closes a ticket at once, but it lets its conversation go only in that conversation's turn.
  holds boolean NOT NULL DEFAULT true,
  revision int NOT NULL DEFAULT 1,
  entry_count int NOT NULL,
  opened_at timestamptz NOT NULL,
  active_at timestamptz NOT NULL DEFAULT now(),
  updated_at timestamptz NOT NULL DEFAULT now(),
  closed_at timestamptz,
  closed_by text,
  UNIQUE (tenant_id, number)
);
CREATE UNIQUE INDEX tickets_holding ON ${SCHEMA}.tickets (conversation_id) WHERE holds;
CREATE INDEX tickets_by_conversation ON ${SCHEMA}.tickets (conversation_id);
CREATE INDEX tickets_by_opening ON ${SCHEMA}.tickets (tenant_id, opened_at, id);
CREATE INDEX tickets_of_all_by_opening ON ${SCHEMA}.tickets (opened_at, id);
CREATE INDEX tickets_by_change ON ${SCHEMA}.tickets (tenant_id, updated_at);
CREATE INDEX tickets_by_closing ON ${SCHEMA}.tickets (closed_at);

CREATE TABLE ${SCHEMA}.ticket_entries (
  id uuid PRIMARY KEY,
  ticket_id uuid NOT NULL REFERENCES ${SCHEMA}.tickets ON DELETE CASCADE,
  place bigint GENERATED ALWAYS AS IDENTITY,
  tenant_id text NOT NULL,
  kind text NOT NULL,
  author text,
  author_key uuid,
  text text,
  files text,
  fingerprint uuid,
  -- A user's message that the support chat has yet to be shown.
  deferred boolean NOT NULL DEFAULT false,
  delivery text,
  delivery_rank int NOT NULL DEFAULT 0,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ticket_entries_in_order ON ${SCHEMA}.ticket_entries (ticket_id, place);
CREATE INDEX ticket_entries_deferred ON ${SCHEMA}.ticket_entries (ticket_id, place) WHERE deferred;

-- Which ticket a message in the support chat belongs to. Until a post is sent, its row is keyed by Relevo's own id.
CREATE TABLE ${SCHEMA}.ticket_posts (
  key uuid PRIMARY KEY,
  ticket_id uuid NOT NULL REFERENCES ${SCHEMA}.tickets ON DELETE CASCADE,
  tenant_id text NOT NULL,
  unsent_since timestamptz
);
CREATE INDEX ticket_posts_by_ticket ON ${SCHEMA}.ticket_posts (ticket_id, unsent_since);
CREATE INDEX ticket_posts_unsent ON ${SCHEMA}.ticket_posts (tenant_id, unsent_since) WHERE unsent_since IS NOT NULL;
`,
);

/** Every agent's inbox asks for these every few seconds, and they are few among the closed. */
export const openTicketsMigration = sqlMigration(
  'OpenTickets1799100000001',
  `CREATE INDEX tickets_open ON ${SCHEMA}.tickets (tenant_id, opened_at, id) WHERE closed_at IS NULL`,
);
