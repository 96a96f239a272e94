import { CHURNING, type Expiring, type Migration, sampleSparingly, sqlMigration } from '#database';
import {
  CLAIMABLE,
  claimJobs,
  countJobs,
  linesDueInMs,
  renewLeases,
  settleJobs,
  surveyLines,
} from './functions.js';

export function lanesMigration(schema: string): Migration {
  return sqlMigration(
    'Lanes1798156800002',
    `
-- Every job ever accepted, until retention: the authority on repeats, and the way into a job's history.
CREATE TABLE ${schema}.inbox (
  id uuid NOT NULL,
  lane uuid NOT NULL,
  accepted_at timestamptz NOT NULL,
  replay int NOT NULL,
  trace_id uuid,
  fingerprint uuid,
  tenant_id text NOT NULL,
  bot_id text,
  chat_id text COLLATE "C",
  phone text COLLATE "C",
  PRIMARY KEY (id, replay)
);
CREATE INDEX inbox_by_age ON ${schema}.inbox (accepted_at);
CREATE INDEX inbox_by_trace ON ${schema}.inbox (trace_id);
CREATE INDEX inbox_by_chat ON ${schema}.inbox (chat_id, accepted_at) WHERE chat_id IS NOT NULL;
CREATE INDEX inbox_by_phone ON ${schema}.inbox (phone, accepted_at) WHERE phone IS NOT NULL;

-- How each job ended, as JSON.
CREATE TABLE ${schema}.endings (
  id uuid NOT NULL,
  ended_at timestamptz NOT NULL DEFAULT now(),
  replay int NOT NULL,
  tenant_id text NOT NULL,
  ending text NOT NULL,
  PRIMARY KEY (id, replay)
);
CREATE INDEX endings_by_age ON ${schema}.endings (ended_at);

-- A row for each lane that has jobs, holding the first of them: most lanes never have a second. While a lane is
-- held, "fence" is its holder's token and "due_at" is the end of the lease.
-- "parcel" and "progress" are JSON in text columns, because jsonb refuses NUL and lone surrogates.
CREATE TABLE ${schema}.lanes (
  key uuid PRIMARY KEY,
  id uuid NOT NULL,
  due_at timestamptz NOT NULL,
  enqueued_at timestamptz NOT NULL DEFAULT now(),
  fence bigint,
  taken_over boolean NOT NULL DEFAULT false,
  bulk boolean NOT NULL,
  gate text COLLATE "C" NOT NULL,
  tenant_id text COLLATE "C" NOT NULL,
  progress text,
  parcel text NOT NULL
) WITH (${CHURNING});
CREATE INDEX lanes_by_line ON ${schema}.lanes (gate, tenant_id, bulk, due_at) INCLUDE (enqueued_at) WHERE ${CLAIMABLE};
CREATE INDEX lanes_held ON ${schema}.lanes (gate, due_at) WHERE fence IS NOT NULL;
CREATE SEQUENCE ${schema}.fences CACHE 1000;

-- The jobs behind the first of each lane.
CREATE TABLE ${schema}.jobs (
  lane uuid NOT NULL,
  id uuid NOT NULL,
  position bigint GENERATED ALWAYS AS IDENTITY,
  enqueued_at timestamptz NOT NULL DEFAULT now(),
  bulk boolean NOT NULL,
  gate text NOT NULL,
  tenant_id text COLLATE "C" NOT NULL,
  parcel text NOT NULL,
  PRIMARY KEY (lane, position)
) WITH (${CHURNING});
CREATE INDEX jobs_by_tenant ON ${schema}.jobs (tenant_id);
${[linesDueInMs, claimJobs, renewLeases, settleJobs, surveyLines, countJobs].map((define) => define(schema)).join('\n')}`,
  );
}

export function historyStatisticsMigration(schema: string): Migration {
  return sqlMigration(
    'HistoryStatistics1799200000001',
    sampleSparingly(`${schema}.inbox`) + sampleSparingly(`${schema}.endings`),
  );
}

/** What the lanes keep after a job has ended. */
export function expiringLaneTables(schema: string): Expiring[] {
  // A lane is in order, so a job may still wait if the first is no younger. The minute is for writers that overlap.
  const mayStillWait = `(SELECT enqueued_at FROM ${schema}.lanes WHERE key = t.lane) < t.accepted_at + interval '1 minute'`;
  return [
    { table: `${schema}.inbox`, column: 'accepted_at', keptWhile: mayStillWait },
    { table: `${schema}.endings`, column: 'ended_at' },
  ];
}
