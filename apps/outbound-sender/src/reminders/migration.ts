import { INDEXED_PLPGSQL, sqlMigration, unindexed } from '#database';
import { SCHEMA } from '../schema.js';

const withdrawJob = (create: string, isTheJob: string): string => `
-- Takes a job out of its lane, unless a worker holds it or has tried it since "seen_progress" was read.
${create} FUNCTION ${SCHEMA}.withdraw_job(lane_key uuid, job_id uuid, seen_progress text) RETURNS boolean
${INDEXED_PLPGSQL} AS $$
DECLARE
  head record;
  own_fence bigint;
  rest_ms float8;
BEGIN
  SELECT id, fence, progress, due_at INTO head FROM ${SCHEMA}.lanes WHERE key = lane_key FOR UPDATE;
  IF NOT FOUND THEN RETURN false; END IF;
  IF head.id <> job_id THEN
    DELETE FROM ${SCHEMA}.jobs
    WHERE (lane, position) = (lane_key, (SELECT min(position) FROM ${SCHEMA}.jobs WHERE ${isTheJob}));
    RETURN FOUND;
  END IF;
  IF head.fence IS NOT NULL OR head.progress IS DISTINCT FROM seen_progress THEN RETURN false; END IF;

  -- A job that was never tried waits out its chat's rest, which the next must do too. Any other wait was its own.
  rest_ms := CASE WHEN head.progress IS NULL THEN greatest(date_part('epoch', head.due_at - now()) * 1000, 0) ELSE 0 END;
  UPDATE ${SCHEMA}.lanes SET fence = nextval('${SCHEMA}.fences') WHERE key = lane_key RETURNING fence INTO own_fence;
  PERFORM ${SCHEMA}.settle_jobs(ARRAY[lane_key], ARRAY[own_fence], ARRAY[true], ARRAY[rest_ms], '{}', '{}');
  RETURN true;
END $$;`;

export const remindersMigration = sqlMigration(
  'Reminders1798500000800',
  `
-- Every message that was scheduled. It stands in for the inbox until the message is there. One with an
-- Idempotency-Key is needed until "send_at" even if "withdrawn". "parcel" has no content: that is in the schedule.
CREATE TABLE ${SCHEMA}.reminders (
  id uuid PRIMARY KEY,
  lane uuid NOT NULL,
  accepted_at timestamptz NOT NULL DEFAULT now(),
  send_at timestamptz NOT NULL,
  needed_until timestamptz NOT NULL,
  trace_id uuid,
  fingerprint uuid,
  conversation_id uuid,
  tenant_id text COLLATE "C" NOT NULL,
  bot_id text NOT NULL,
  chat_id text COLLATE "C",
  key text COLLATE "C",
  withdrawn text,
  parcel text
);
CREATE INDEX reminders_by_time ON ${SCHEMA}.reminders (needed_until);
CREATE INDEX reminders_by_tenant ON ${SCHEMA}.reminders (tenant_id, send_at) WHERE withdrawn IS NULL;
CREATE INDEX reminders_by_key ON ${SCHEMA}.reminders (tenant_id, key) WHERE key IS NOT NULL AND withdrawn IS NULL;
CREATE INDEX reminders_by_chat ON ${SCHEMA}.reminders (chat_id, accepted_at);
CREATE INDEX reminders_by_trace ON ${SCHEMA}.reminders (trace_id);

-- What a press on a sent message brings back, as JSON. Only messages with metadata are here.
CREATE TABLE ${SCHEMA}.pressables (
  key uuid PRIMARY KEY,
  sent_at timestamptz NOT NULL DEFAULT now(),
  conversation_id uuid,
  tenant_id text NOT NULL,
  bot_id text NOT NULL,
  chat_id text NOT NULL,
  delivery text NOT NULL
);
CREATE INDEX pressables_by_tenant ON ${SCHEMA}.pressables (tenant_id);
CREATE INDEX pressables_by_age ON ${SCHEMA}.pressables (sent_at);

${withdrawJob('CREATE', 'lane = lane_key AND id = job_id')}
`,
);

/** By the lane's index, a job is found only after all that wait before it. */
export const isJobInLane = (id: string, lane: string): string =>
  `id = ${id} AND ${unindexed(`lane = ${lane}`)}`;

export const jobsByIdMigration = sqlMigration(
  'JobsById1799200000003',
  `CREATE INDEX jobs_by_id ON ${SCHEMA}.jobs (id);
  ${withdrawJob('CREATE OR REPLACE', isJobInLane('job_id', 'lane_key'))}`,
);
