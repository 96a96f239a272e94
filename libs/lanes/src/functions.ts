import { BATCH_BYTES_TARGET } from '#concurrency';
import { INDEXED_PLPGSQL } from '#database';
import { baseSql, EXPRESS } from './express.js';

/*
 * The operations on lanes. Each is a function for two reasons. One call is one transaction, so a frozen
 * client holds no lock. And each statement inside gets a new snapshot, so a function can lock lanes (always in key
 * order) and then see every job that was committed before it got the locks.
 */

/** A lane that may be claimed once it is due: no one holds it, or the survey found its lease run out. */
export const CLAIMABLE = `(fence IS NULL OR due_at <= 'epoch')`;

/** A claim that has its fill of bytes still takes parcels this small, so large ones hold up no one else. */
export const SMALL_PARCEL_BYTES = 16_384;

const LEASE_END = `now() + lease_ms * interval '1 ms'`;

/** Replicas count a capped gate's holders one at a time, and take these locks before any other. */
export const lockCappedGates = (schema: string): string => `
  PERFORM pg_advisory_xact_lock(hashtext('${schema}'), lock) FROM (
    SELECT DISTINCT hashtext(${baseSql('gate')}) AS lock FROM unnest(gates, concurrencies) AS asked (gate, concurrency)
    WHERE concurrency IS NOT NULL ORDER BY 1
  ) locks;`;

/** In both of the gate's lines. */
const holdersAt = (schema: string, base: string): string => `(
  SELECT count(*) FROM ${schema}.lanes l
  WHERE l.gate IN (${base}, ${base} || '${EXPRESS}') AND fence IS NOT NULL AND due_at > now()
)`;

/** In how many milliseconds the first lane of each line is due, or null where it has none. */
export const linesDueInMs = (schema: string): string => `
CREATE FUNCTION ${schema}.lines_due_in_ms(gates text[], tenant_ids text[], bulks boolean[]) RETURNS float8[] ${INDEXED_PLPGSQL} AS $$
BEGIN
  RETURN ARRAY(
    SELECT (
      SELECT date_part('epoch', due_at - now()) * 1000 FROM ${schema}.lanes
      WHERE (gate, tenant_id, bulk) = (line_gate, line_tenant_id, line_bulk) AND ${CLAIMABLE} ORDER BY due_at LIMIT 1
    ) FROM unnest(gates, tenant_ids, bulks) AS line (line_gate, line_tenant_id, line_bulk)
  );
END $$;`;

export const ENQUEUE_PARAMETERS = `
  lease_ms int, ids uuid[], replays int[], fingerprints uuid[], lane_keys uuid[],
  gates text[], tenant_ids text[], bulks boolean[], wanted boolean[], concurrencies int[], parcels text[],
  trace_ids uuid[], bot_ids text[], chat_ids text[], phones text[],
  OUT fresh int[], OUT heads int[], OUT fences bigint[]`;

/** `ON CONFLICT` looks each row up before it inserts it, so where conflicts are rare it is left for a second try. */
export const expectingNoConflict = (plain: string, careful: string): string =>
  `BEGIN ${plain} EXCEPTION WHEN unique_violation THEN ${careful} END;`;

/** A microsecond apart, so that a chat's history keeps the order within a batch. That also tells each row's number. */
const insertIntoInbox = (schema: string): string => `
  INSERT INTO ${schema}.inbox (id, replay, lane, tenant_id, fingerprint, trace_id, bot_id, chat_id, phone, accepted_at)
  SELECT ids[n], replays[n], lane_keys[n], tenant_ids[n], fingerprints[n], trace_ids[n], bot_ids[n], chat_ids[n], phones[n],
         now() - (cardinality(ids) - n) * interval '1 microsecond'
  FROM generate_subscripts(ids, 1) n ORDER BY 1, 2, n`;

/** Sets `fresh` to the numbers, from 1, of the jobs that are not repeats, and `crowded` to those whose gate is full. */
export const recordInInbox = (schema: string): string => `
  IF 0 < ANY (concurrencies) THEN
    ${lockCappedGates(schema)}
    SELECT array_agg(n) INTO crowded FROM (
      SELECT array_agg(n ORDER BY n) AS asking, min(concurrency) - ${holdersAt(schema, 'named.base')} AS room
      FROM unnest(gates, concurrencies) WITH ORDINALITY AS job (gate, concurrency, n),
           LATERAL (SELECT ${baseSql('job.gate')}) named (base)
      WHERE concurrency IS NOT NULL GROUP BY named.base
    ) capped, unnest(asking[greatest(room, 0)::int + 1 :]) n;
  END IF;

  ${expectingNoConflict(
    `${insertIntoInbox(schema)}; fresh := ARRAY(SELECT generate_subscripts(ids, 1));`,
    `WITH accepted AS (
       ${insertIntoInbox(schema)}
       ON CONFLICT DO NOTHING RETURNING cardinality(ids) - date_part('microseconds', now() - accepted_at)::int AS n
     )
     SELECT coalesce(array_agg(n ORDER BY n), '{}') INTO fresh FROM accepted;`,
  )}`;

/**
 * Appends the `fresh` jobs, and sets `heads` to those that began a lane. Such a lane is leased there and then if its
 * job is `wanted` and its gate has room, and so needs no claim. It returns early if no job is behind another.
 */
export const appendToLanes = (schema: string): string => `
  -- This locks an existing lane even when it changes nothing. Positions are drawn under that lock, so within a
  -- lane they are in commit order, and a lane cannot be deleted from under a job that is arriving.
  WITH arriving AS (
    SELECT lane_keys[n] AS key, min(n) AS n, bool_and(bulks[n]) AS bulk FROM unnest(fresh) n GROUP BY 1 ORDER BY 1
  ), begun AS (
    INSERT INTO ${schema}.lanes (key, id, due_at, fence, bulk, gate, tenant_id, parcel)
    SELECT key, ids[n], CASE WHEN taken THEN ${LEASE_END} ELSE now() END, CASE WHEN taken THEN nextval('${schema}.fences') END,
           bulk, gates[n], tenant_ids[n], parcels[n]
    FROM arriving, LATERAL (SELECT wanted[n] AND (n = ANY (crowded)) IS NOT TRUE) lease (taken)
    ON CONFLICT (key) DO UPDATE SET bulk = false WHERE false
    RETURNING key, fence
  )
  -- Grouped rather than joined, which without hash joins would be quadratic.
  SELECT array_agg(n), array_agg(fence) INTO heads, fences FROM (
    SELECT min(n) AS n, min(fence) AS fence
    FROM (SELECT key, n, NULL AS fence FROM arriving UNION ALL SELECT key, NULL, fence FROM begun) both_lists
    GROUP BY key HAVING count(*) = 2
  ) matched;
  IF cardinality(heads) = cardinality(fresh) THEN RETURN; END IF;

  WITH behind AS (
    INSERT INTO ${schema}.jobs (lane, id, bulk, gate, tenant_id, parcel)
    SELECT lane_keys[n], ids[n], bulks[n], gates[n], tenant_ids[n], parcels[n]
    FROM unnest(fresh) n WHERE (n = ANY (heads)) IS NOT TRUE RETURNING lane, bulk
  )
  UPDATE ${schema}.lanes SET bulk = false WHERE bulk AND key = ANY (ARRAY(SELECT lane FROM behind WHERE NOT bulk));`;

/**
 * Leases up to `wanted` due lanes from each line and returns their head jobs. A row with no lane follows for each
 * line that has lanes left, saying when its next is due, or with no time if its gate was full. It costs the same
 * however many jobs wait.
 */
export const claimJobs = (schema: string): string => `
CREATE FUNCTION ${schema}.claim_jobs(
  lease_ms int, gates text[], tenant_ids text[], bulks boolean[], wanted int[], concurrencies int[]
) RETURNS TABLE (
  line int, lane_key uuid, lane_fence bigint, interrupted boolean,
  job_parcel text, job_progress text, age_ms float8, due_in_ms float8
) ${INDEXED_PLPGSQL} AS $$
DECLARE
  room int;
  full_lines int[] := '{}';
  keys uuid[];
  claimed_bytes bigint := 0;
BEGIN
  ${lockCappedGates(schema)}

  FOR n IN 1 .. cardinality(gates) LOOP
    room := wanted[n];
    IF concurrencies[n] IS NOT NULL THEN
      room := least(room, concurrencies[n] - ${holdersAt(schema, baseSql('gates[n]'))});
    END IF;
    IF room <= 0 THEN
      full_lines := full_lines || n;
      CONTINUE;
    END IF;

    SELECT array_agg(key), claimed_bytes + coalesce(sum(bytes), 0) INTO keys, claimed_bytes FROM (
      SELECT key, bytes, sum(bytes) OVER (ROWS UNBOUNDED PRECEDING) - bytes AS bytes_before FROM (
        SELECT key, octet_length(parcel) AS bytes FROM ${schema}.lanes
        WHERE (gate, tenant_id, bulk) = (gates[n], tenant_ids[n], bulks[n]) AND ${CLAIMABLE} AND due_at <= now()
        ORDER BY due_at LIMIT room FOR UPDATE SKIP LOCKED
      ) due
    ) sized WHERE bytes <= ${SMALL_PARCEL_BYTES} OR claimed_bytes + bytes_before < ${BATCH_BYTES_TARGET};
    CONTINUE WHEN keys IS NULL;

    RETURN QUERY
      UPDATE ${schema}.lanes
      SET fence = nextval('${schema}.fences'), due_at = ${LEASE_END}, taken_over = fence IS NOT NULL
      WHERE key = ANY (keys)
      RETURNING n, key, fence, taken_over, parcel, progress, date_part('epoch', now() - enqueued_at) * 1000, NULL::float8;
  END LOOP;

  RETURN QUERY
    SELECT n::int, NULL::uuid, NULL::bigint, NULL::boolean, NULL, NULL, NULL::float8, CASE WHEN n <> ALL (full_lines) THEN due END
    FROM unnest(${schema}.lines_due_in_ms(gates, tenant_ids, bulks)) WITH ORDINALITY AS next (due, n)
    WHERE due IS NOT NULL;
END $$;`;

/** Declares what `LEASE_NUMBER` needs. */
const SORTED_FENCES = `
  numbers int[] := ARRAY(SELECT n FROM generate_subscripts(fences, 1) n ORDER BY fences[n], n DESC);
  sorted_fences bigint[] := ARRAY(SELECT fences[n] FROM unnest(numbers) n);`;

/** Where a lane's fence is among the caller's, if it is there. A binary search, or a batch would cost its square. */
const LEASE_NUMBER = 'numbers[width_bucket(fence, sorted_fences)]';

/**
 * Finds the lanes whose fence is still the caller's. An index scan for a list of keys goes in key order; a plain `=`
 * on the fence would offer the planner another index. A fence counts only for the lane that it was given with, since
 * a failover that lost commits can give it out again.
 */
const STILL_HELD = `
  key = ANY (lane_keys) AND key = lane_keys[${LEASE_NUMBER}] AND fence IS NOT DISTINCT FROM fences[${LEASE_NUMBER}]`;

/** Extends the leases that are still the caller's, and returns their numbers from 1. */
export const renewLeases = (schema: string): string => `
CREATE FUNCTION ${schema}.renew_leases(lease_ms int, lane_keys uuid[], fences bigint[], OUT held int[]) ${INDEXED_PLPGSQL} AS $$
DECLARE ${SORTED_FENCES}
BEGIN
  WITH renewed AS (UPDATE ${schema}.lanes SET due_at = ${LEASE_END} WHERE ${STILL_HELD} RETURNING fence)
  SELECT array_agg(${LEASE_NUMBER}) INTO held FROM renewed;
END $$;`;

/**
 * Takes out each lane that is still the caller's, and puts it back released: with the same job if that is not
 * finished, or with the next if there is one. Returns the numbers, from 1, of those lanes, and the line of each that
 * was put back.
 */
export const settleJobs = (schema: string): string => `
CREATE FUNCTION ${schema}.settle_jobs(
  lane_keys uuid[], fences bigint[], finished boolean[], delays_ms float8[], gates text[], progresses text[],
  OUT held int[], OUT released json
) ${INDEXED_PLPGSQL} AS $$
DECLARE ${SORTED_FENCES}
  waiting json[];
  vacated int[];
  vacated_keys uuid[];
BEGIN
  WITH taken AS (
    DELETE FROM ${schema}.lanes WHERE ${STILL_HELD} RETURNING ${LEASE_NUMBER} AS n, *
  ), put_back AS (
    INSERT INTO ${schema}.lanes (key, id, due_at, enqueued_at, bulk, gate, tenant_id, parcel, progress)
    SELECT key, id, now() + delays_ms[n] * interval '1 ms', enqueued_at, bulk, coalesce(gates[n], gate), tenant_id,
           parcel, coalesce(progresses[n], progress)
    FROM taken WHERE NOT finished[n] RETURNING json_build_array(key, gate, bulk) AS line
  )
  SELECT coalesce(array_agg(n), '{}'), array_agg(n) FILTER (WHERE finished[n]),
         array_agg(key) FILTER (WHERE finished[n]), ARRAY(SELECT line FROM put_back)
  INTO held, vacated, vacated_keys, waiting FROM taken;

  WITH next AS (
    DELETE FROM ${schema}.jobs WHERE ctid = ANY (ARRAY(
      SELECT head.ctid FROM unnest(vacated_keys) key,
      LATERAL (SELECT ctid FROM ${schema}.jobs WHERE lane = key ORDER BY position LIMIT 1) head
    )) RETURNING *
  ), promoted AS (
    INSERT INTO ${schema}.lanes (key, id, due_at, enqueued_at, bulk, gate, tenant_id, parcel)
    SELECT lane, id, now() + delays_ms[vacated[array_position(vacated_keys, lane)]] * interval '1 ms', enqueued_at,
           bulk AND (SELECT false FROM ${schema}.jobs j WHERE j.lane = next.lane AND NOT j.bulk LIMIT 1) IS NULL,
           gate, tenant_id, parcel
    FROM next RETURNING json_build_array(key, gate, bulk) AS line
  )
  SELECT array_to_json(waiting || ARRAY(SELECT line FROM promoted)) INTO released;
END $$;`;

/**
 * Every line that has lanes to claim, and when its first is due. It hops through the index, one descent for each
 * line. First it moves lanes whose lease has run out to the front, where they do not wait behind the backlog again.
 */
export const surveyLines = (schema: string): string => `
CREATE FUNCTION ${schema}.survey_lines()
RETURNS TABLE (line_gate text, line_tenant_id text, line_bulk boolean, due_in_ms float8) ${INDEXED_PLPGSQL} AS $$
BEGIN
  UPDATE ${schema}.lanes SET due_at = 'epoch' WHERE key = ANY (ARRAY(
    SELECT key FROM ${schema}.lanes WHERE fence IS NOT NULL AND due_at > 'epoch' AND due_at <= now() FOR UPDATE SKIP LOCKED
  ));

  RETURN QUERY
    WITH RECURSIVE line AS (
      (SELECT gate, tenant_id, bulk, due_at FROM ${schema}.lanes WHERE ${CLAIMABLE} ORDER BY 1, 2, 3, 4 LIMIT 1)
      UNION ALL
      SELECT next.* FROM line, LATERAL (
        SELECT l.gate, l.tenant_id, l.bulk, l.due_at FROM ${schema}.lanes l
        WHERE (l.gate, l.tenant_id, l.bulk) > (line.gate, line.tenant_id, line.bulk) AND ${CLAIMABLE}
        ORDER BY 1, 2, 3, 4 LIMIT 1
      ) next
    )
    SELECT gate, tenant_id, bulk, date_part('epoch', due_at - now()) * 1000 FROM line;
END $$;`;

/**
 * For each tenant and gate: its lanes, how many of them are due or held, and the age of the oldest. Rows with no gate
 * count the jobs behind those. It reads no waiting parcel.
 */
export const countJobs = (schema: string): string => `
CREATE FUNCTION ${schema}.count_jobs()
RETURNS TABLE (tenant_id text, gate text, jobs int, due int, held int, oldest_seconds float8) ${INDEXED_PLPGSQL} AS $$
BEGIN
  RETURN QUERY
    SELECT l.tenant_id::text, l.gate::text, count(*)::int, (count(*) FILTER (WHERE due_at <= now()))::int, 0,
           date_part('epoch', now() - min(enqueued_at))
    FROM ${schema}.lanes l WHERE ${CLAIMABLE} GROUP BY l.gate, l.tenant_id
    UNION ALL
    SELECT l.tenant_id, l.gate, count(*)::int, 0, count(*)::int, date_part('epoch', now() - min(enqueued_at))
    FROM ${schema}.lanes l WHERE fence IS NOT NULL AND due_at > 'epoch' GROUP BY l.gate, l.tenant_id
    UNION ALL
    SELECT j.tenant_id, NULL, count(*)::int, 0, 0, 0 FROM ${schema}.jobs j GROUP BY j.tenant_id;
END $$;`;
