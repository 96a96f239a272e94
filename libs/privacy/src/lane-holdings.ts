import { type Bind, INDEXED_PLPGSQL, type Migration, sqlMigration } from '#database';
import { type Holding, type Row, type UserRows, without } from './holding.js';
import { fieldsOf, isAbout, mentions, showPayload, withoutSecrets } from './payloads.js';
import type { Person } from './protocol.js';
import type { Expiry } from './tenant-retention.js';

export const ERASED_ENDING = `'{"version":1,"status":"erased"}'`;

export function laneErasureMigration(schema: string): Migration {
  return sqlMigration(
    'LaneErasure1798243200500',
    `
-- Erases the history of jobs. Their ids stay in the inbox, so that a repeat is still recognised.
CREATE FUNCTION ${schema}.forget_jobs(ids uuid[], replays int[]) RETURNS void ${INDEXED_PLPGSQL} AS $$
BEGIN
  WITH forgotten AS (
    UPDATE ${schema}.inbox i SET lane = i.id, trace_id = NULL, chat_id = NULL, phone = NULL
    FROM unnest(ids, replays) AS job (id, replay) WHERE (i.id, i.replay) = (job.id, job.replay)
    RETURNING i.id, i.replay, i.tenant_id
  )
  INSERT INTO ${schema}.endings (id, replay, tenant_id, ending) SELECT *, ${ERASED_ENDING} FROM forgotten
  ON CONFLICT (id, replay) DO UPDATE SET ending = excluded.ending;
END $$;

-- Takes jobs out of their lanes. One at the head is taken from its worker, whose result is then discarded, and is
-- settled like any other, so that the next moves up. A lane that is being settled just now is left for the next call.
CREATE FUNCTION ${schema}.drop_jobs(lane_keys uuid[], ids uuid[], replays int[]) RETURNS void ${INDEXED_PLPGSQL} AS $$
DECLARE
  locked uuid[] := ARRAY(SELECT key FROM ${schema}.lanes WHERE key = ANY (lane_keys) ORDER BY key FOR UPDATE);
  heads uuid[];
  head_fences bigint[];
BEGIN
  DELETE FROM ${schema}.jobs WHERE lane = ANY (locked) AND id = ANY (ids);
  WITH taken AS (
    UPDATE ${schema}.lanes SET fence = nextval('${schema}.fences') WHERE key = ANY (locked) AND id = ANY (ids) RETURNING key, fence
  )
  SELECT array_agg(key), array_agg(fence) INTO heads, head_fences FROM taken;
  IF heads IS NOT NULL THEN
    PERFORM ${schema}.settle_jobs(
      heads, head_fences, array_fill(true, ARRAY[cardinality(heads)]), array_fill(0::float8, ARRAY[cardinality(heads)]), '{}', '{}'
    );
  END IF;
  PERFORM ${schema}.forget_jobs(ids, replays);
END $$;`,
  );
}

/** For a table whose `parcel` holds an event or a message. */
export const PARCEL_ROWS: UserRows = {
  where: (person, bind) => mentions('t.parcel', person, bind),
  confirm: ({ parcel }, person) => isAbout(fieldsOf(parcel).body, person),
};

export function showParcel({ parcel, ...row }: Row, person: Person | undefined): Row {
  const facts = without(row, 'key', 'lane', 'position', 'fence', 'taken_over', 'bulk', 'progress');
  return { ...facts, payload: showPayload(fieldsOf(parcel).body, person) };
}

export const OUTBOX_HOLDING: Holding = {
  table: 'outbox',
  json: ['parcel'],
  user: PARCEL_ROWS,
  show: showParcel,
  isPassage: true,
};

export const SCHEDULE_HOLDING: Holding = {
  table: 'schedule',
  json: ['parcel'],
  user: PARCEL_ROWS,
  show: showParcel,
};

function jobsOf(rows: Row[], bind: Bind): string {
  return `${bind(rows.map(({ id }) => id))}, ${bind(rows.map(({ replay }) => replay))}`;
}

/** `isTheirs` is the condition for a row of the inbox to be a user's. */
export function laneHoldings(schema: string, isTheirs: UserRows['where']): Holding[] {
  const waiting = (table: string, laneColumn: string): Holding => ({
    table,
    json: ['parcel'],
    show: showParcel,
    user: {
      ...PARCEL_ROWS,
      erase(rows, _person, bind) {
        const parcels = rows.map(({ parcel }) => fieldsOf(parcel));
        return `SELECT ${schema}.drop_jobs(${bind(rows.map((row) => row[laneColumn]))}, ${jobsOf(parcels, bind)})`;
      },
    },
  });
  return [
    // Before the heads, or each would move up in turn and be run.
    waiting('jobs', 'lane'),
    waiting('lanes', 'key'),
    {
      table: 'inbox',
      also: `(SELECT ending FROM ${schema}.endings e WHERE (e.id, e.replay) = (t.id, t.replay)) AS ending`,
      json: ['ending'],
      show: ({ ending, ...row }, person) => ({
        ...without(row, 'lane', 'fingerprint'),
        ending: withoutSecrets(person && ending ? without(fieldsOf(ending), 'result') : ending),
      }),
      user: {
        where: isTheirs,
        erase: (rows, _person, bind) => `SELECT ${schema}.forget_jobs(${jobsOf(rows, bind)})`,
      },
    },
    // A user's are exported and erased with their rows in the inbox.
    { table: 'endings', user: 'nothing', exportedIf: 'false' },
    OUTBOX_HOLDING,
  ];
}

export function historyExpiry(schema: string): Expiry {
  return {
    setting: 'history_days',
    table: `${schema}.endings`,
    datedBy: 'ended_at',
    where: `t.ending <> ${ERASED_ENDING}`,
    erase: `SELECT ${schema}.forget_jobs(array_agg(id), array_agg(replay)) FROM expired`,
  };
}
