import type { Allowance, QuotaPeriod } from '#contracts';
import { INDEXED_PLPGSQL, type Migration, sqlMigration } from '#database';
import { EXPRESS } from './express.js';
import { appendToLanes, ENQUEUE_PARAMETERS, recordInInbox } from './functions.js';
import type { Toll } from './job.js';
import { claimPacedJobs } from './pacing.js';

/** A counted job of a tenant that has limits. */
export interface Limited extends Allowance, Pick<Toll, 'overQuota'> {
  /** Its number in the batch, from 1. */
  n: number;
}

/** Replicas that add to one tenant's usage at once seldom wait for each other's commit, as each takes another row. */
const USAGE_SLOTS = 8;

const REFUSAL_GATE_PREFIX = 'over quota per ';

/** Where the jobs that came over a quota wait to become dead letters. Nothing closes it. */
export function refusalGateOf(period: QuotaPeriod): string {
  return REFUSAL_GATE_PREFIX + period;
}

export function periodRefusedAt(gate: string): string | undefined {
  return gate.startsWith(REFUSAL_GATE_PREFIX) ? gate.slice(REFUSAL_GATE_PREFIX.length) : undefined;
}

const LIMITED = `json_to_recordset(limited) AS limits (n int, per_second int, per_day bigint, per_month bigint, "overQuota" text)`;

/** A dead letter's replay counts only if the job has never been let in. */
const waiveReplays = (schema: string): string => `
  IF 0 < ANY (replays) THEN
    FOREACH job_number IN ARRAY fresh LOOP
      IF EXISTS (
        SELECT FROM ${schema}.inbox WHERE id = ids[job_number] AND replay < replays[job_number] AND refused IS NOT TRUE
      ) THEN
        channels[job_number] := NULL;
      END IF;
    END LOOP;
  END IF;`;

/**
 * Sets `overs` for the jobs that their tenant's quotas have no room for. Each is moved to a lane that only its
 * conversation's refusals share, or else forgotten, so that the same request can be made again.
 */
const applyQuotas = (schema: string): string => `
  PERFORM pg_advisory_xact_lock(hashtext('${schema} quotas'), lock) FROM (
    SELECT DISTINCT hashtext(tenant_ids[n]) AS lock FROM ${LIMITED} WHERE coalesce(per_day, per_month) IS NOT NULL ORDER BY 1
  ) locks;
  overs := array_fill(NULL::text, ARRAY[cardinality(ids)]);

  FOR charged IN
    SELECT tenant_ids[n] AS tenant_id, limits.* FROM ${LIMITED}
    WHERE coalesce(per_day, per_month) IS NOT NULL AND n = ANY (fresh) AND channels[n] IS NOT NULL ORDER BY 1, n
  LOOP
    job_number := charged.n;
    IF charged.tenant_id <> ALL (locked_tenants) THEN
      locked_tenants := locked_tenants || charged.tenant_id;
      SELECT coalesce(sum(admitted) FILTER (WHERE day = today), 0), coalesce(sum(admitted), 0) INTO used_today, used_this_month
      FROM ${schema}.usage
      WHERE tenant_id = charged.tenant_id AND day >= month_start AND day < (month_start + interval '1 month')::date;
    END IF;
    overs[job_number] := CASE
      WHEN charged."overQuota" = 'admit' THEN NULL
      WHEN used_this_month >= charged.per_month THEN 'month'
      WHEN used_today >= charged.per_day THEN 'day'
    END;

    IF overs[job_number] IS NULL THEN
      used_today := used_today + 1;
      used_this_month := used_this_month + 1;
    ELSIF charged."overQuota" = 'reject' THEN
      rejected := rejected || job_number;
      DELETE FROM ${schema}.inbox WHERE (id, replay) = (ids[job_number], replays[job_number]);
      -- A repeat in the same batch gets the same answer.
      FOR twin IN job_number + 1 .. cardinality(ids) LOOP
        IF ids[twin] = ids[job_number] THEN overs[twin] := overs[job_number]; END IF;
      END LOOP;
    ELSE
      lane_keys[job_number] := encode(substr(sha256(uuid_send(lane_keys[job_number])), 1, 16), 'hex')::uuid;
      gates[job_number] := '${REFUSAL_GATE_PREFIX}' || overs[job_number];
      wanted[job_number] := false;
      UPDATE ${schema}.inbox SET lane = lane_keys[job_number], refused = true
      WHERE (id, replay) = (ids[job_number], replays[job_number]);
    END IF;
  END LOOP;`;

/** A tenant under its quota's lock has no use for slots, and keeps to one so that its sums are short. */
const countUsage = (schema: string): string => `
  INSERT INTO ${schema}.usage AS known (tenant_id, day, channel, slot, admitted, refused)
  SELECT tenant_id, today, channel, CASE WHEN tenant_id = ANY (locked_tenants) THEN 0 ELSE pg_backend_pid() % ${USAGE_SLOTS} END,
         count(*) - count(excess), count(excess)
  FROM unnest(fresh) n, LATERAL (SELECT tenant_ids[n], channels[n], overs[n]) job (tenant_id, channel, excess)
  WHERE channel IS NOT NULL GROUP BY tenant_id, channel ORDER BY tenant_id, channel
  ON CONFLICT (tenant_id, day, channel, slot)
  DO UPDATE SET admitted = known.admitted + excluded.admitted, refused = known.refused + excluded.refused;`;

/** A payment keeps its place in its conversation, so what is ahead of it must not wait for the rate either. */
const hurryLanes = (schema: string): string => `
  FOR hurried IN
    SELECT lane_keys[n] FROM ${LIMITED} WHERE "overQuota" = 'admit' AND per_second IS NOT NULL AND n = ANY (fresh)
  LOOP
    UPDATE ${schema}.lanes SET gate = gate || '${EXPRESS}' WHERE key = hurried AND gate NOT LIKE '%${EXPRESS}';
    UPDATE ${schema}.jobs SET gate = gate || '${EXPRESS}' WHERE lane = hurried AND gate NOT LIKE '%${EXPRESS}';
  END LOOP;`;

/**
 * Stores jobs and counts them in the one transaction that knows which are new, so none counts twice. Locks are taken
 * kind by kind, each in key order: gates, inbox rows, quotas, usage rows, lanes.
 */
const enqueueMeteredJobs = (schema: string): string => `
CREATE FUNCTION ${schema}.enqueue_metered_jobs(
  ${ENQUEUE_PARAMETERS}, channels text[], limited json, OUT overs text[]
) ${INDEXED_PLPGSQL} AS $$
DECLARE
  today date := now() AT TIME ZONE 'UTC';
  month_start date := date_trunc('month', now() AT TIME ZONE 'UTC');
  locked_tenants text[] := '{}';
  crowded int[];
  rejected int[];
  job_number int;
  charged record;
  used_today bigint;
  used_this_month bigint;
  hurried uuid;
BEGIN
  ${recordInInbox(schema)}
  ${waiveReplays(schema)}
  IF limited IS NOT NULL THEN ${applyQuotas(schema)} END IF;
  ${countUsage(schema)}
  IF rejected IS NOT NULL THEN
    fresh := ARRAY(SELECT n FROM unnest(fresh) n WHERE n <> ALL (rejected));
  END IF;
  ${appendToLanes(schema)}
  IF limited IS NOT NULL THEN ${hurryLanes(schema)} END IF;
END $$;`;

export function meteringMigration(schema: string): Migration {
  return sqlMigration(
    'Metering1798243200400',
    `
ALTER TABLE ${schema}.inbox ADD COLUMN refused boolean;

-- A tenant's usage in a UTC day is the sum over its slots.
CREATE TABLE ${schema}.usage (
  tenant_id text COLLATE "C" NOT NULL,
  day date NOT NULL,
  channel text COLLATE "C" NOT NULL,
  slot smallint NOT NULL,
  admitted bigint NOT NULL,
  refused bigint NOT NULL,
  PRIMARY KEY (tenant_id, day, channel, slot)
) WITH (fillfactor = 70);

-- When each tenant's rate allows its next job.
CREATE TABLE ${schema}.paces (tenant_id text COLLATE "C" PRIMARY KEY, next_at timestamptz NOT NULL) WITH (fillfactor = 10);
${enqueueMeteredJobs(schema)}
${claimPacedJobs(schema)}`,
  );
}
