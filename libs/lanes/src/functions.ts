import { INDEX_LOOKUPS_ONLY } from '#database';

/*
 * The operations on lanes. Each is a function for two reasons. One call is one transaction, so a frozen
 * client holds no lock. And each statement inside gets a new snapshot, so a function can lock lanes (always in key
 * order) and then see every job that was committed before it got the locks.
 */

const PLPGSQL = `LANGUAGE plpgsql ${INDEX_LOOKUPS_ONLY}`;

/** Appends the jobs that are not repeats, and returns their numbers from 1. */
export const enqueueJobs = (schema: string): string => `
CREATE FUNCTION ${schema}.enqueue_jobs(
  ids uuid[], replays int[], fingerprints uuid[], lane_keys uuid[],
  gates text[], tenant_ids text[], bulks boolean[], parcels text[]
) RETURNS int[] ${PLPGSQL} AS $$
DECLARE
  fresh int[];
BEGIN
  WITH accepted AS (
    INSERT INTO ${schema}.inbox (id, replay, tenant_id, fingerprint)
    SELECT id, replay, tenant_id, fingerprint
    FROM unnest(ids, replays, tenant_ids, fingerprints) WITH ORDINALITY AS job (id, replay, tenant_id, fingerprint, n)
    ORDER BY id, replay, n
    ON CONFLICT DO NOTHING RETURNING id, replay
  ), matched AS (
    -- Grouped rather than joined, which without hash joins would be quadratic.
    SELECT min(n) AS n FROM (
      SELECT id, replay, n FROM unnest(ids, replays) WITH ORDINALITY AS job (id, replay, n)
      UNION ALL SELECT id, replay, NULL FROM accepted
    ) both_lists GROUP BY id, replay HAVING count(*) > count(n)
  )
  SELECT coalesce(array_agg(n ORDER BY n), '{}') INTO fresh FROM matched;

  -- This locks an existing lane even when it changes nothing. Positions are drawn under that lock, so within a
  -- lane they are in commit order, and a lane cannot be deleted from under a job that is arriving.
  INSERT INTO ${schema}.lanes AS lane (key, due_at, bulk, gate, tenant_id)
  SELECT lane_keys[n], now(), bool_and(bulks[n]), gates[min(n)], tenant_ids[min(n)]
  FROM unnest(fresh) n GROUP BY 1 ORDER BY 1
  ON CONFLICT (key) DO UPDATE SET bulk = false WHERE lane.bulk AND NOT excluded.bulk;

  INSERT INTO ${schema}.jobs (lane, bulk, gate, tenant_id, parcel)
  SELECT lane_keys[n], bulks[n], gates[n], tenant_ids[n], parcels[n] FROM unnest(fresh) n;

  RETURN fresh;
END $$;`;

/**
 * Leases up to `wanted` due lanes from each line and returns their head jobs. A row with no lane follows for each
 * line that has lanes left, saying when the next is due. It costs the same however many jobs wait.
 */
export const claimJobs = (schema: string): string => `
CREATE FUNCTION ${schema}.claim_jobs(
  lease_ms int, gates text[], tenant_ids text[], bulks boolean[], wanted int[], concurrencies int[]
) RETURNS TABLE (
  line int, lane_key uuid, lane_fence bigint, interrupted boolean,
  job_position bigint, job_parcel text, job_progress text, age_ms float8, due_in_ms float8
) ${PLPGSQL} AS $$
DECLARE
  token bigint := nextval('${schema}.fences');
  room int;
  keys uuid[];
  interruptions boolean[];
BEGIN
  -- Replicas count a capped gate's holders one at a time.
  PERFORM pg_advisory_xact_lock(hashtext('${schema}'), lock) FROM (
    SELECT DISTINCT hashtext(gate) AS lock FROM unnest(gates, concurrencies) AS asked (gate, concurrency)
    WHERE concurrency IS NOT NULL ORDER BY 1
  ) locks;

  FOR n IN 1 .. cardinality(gates) LOOP
    room := wanted[n];
    IF concurrencies[n] IS NOT NULL THEN
      SELECT least(room, concurrencies[n] - count(*)) INTO room
      FROM ${schema}.lanes WHERE gate = gates[n] AND fence IS NOT NULL AND due_at > now();
      -- No word on what is due: whoever frees a place will claim next.
      CONTINUE WHEN room <= 0;
    END IF;

    WITH due AS MATERIALIZED (
      SELECT key, fence FROM ${schema}.lanes
      WHERE (gate, tenant_id, bulk) = (gates[n], tenant_ids[n], bulks[n]) AND due_at <= now()
      ORDER BY due_at LIMIT room FOR UPDATE SKIP LOCKED
    ), leased AS (
      UPDATE ${schema}.lanes l SET fence = token, due_at = now() + lease_ms * interval '1 ms'
      FROM due WHERE l.key = due.key RETURNING l.key, due.fence IS NOT NULL AS was_held
    )
    SELECT array_agg(key), array_agg(was_held) INTO keys, interruptions FROM leased;

    RETURN QUERY
      SELECT n, leased.key, token, leased.was_held, head.position, head.parcel, head.progress,
             date_part('epoch', now() - head.enqueued_at) * 1000, NULL::float8
      FROM unnest(keys, interruptions) AS leased (key, was_held),
           LATERAL (SELECT * FROM ${schema}.jobs WHERE lane = leased.key ORDER BY position LIMIT 1) head
      UNION ALL (
        SELECT n, NULL, NULL, NULL, NULL, NULL, NULL, NULL, date_part('epoch', due_at - now()) * 1000
        FROM ${schema}.lanes WHERE (gate, tenant_id, bulk) = (gates[n], tenant_ids[n], bulks[n])
        ORDER BY due_at LIMIT 1
      );
  END LOOP;
END $$;`;

/** Extends the leases that are still the caller's, and returns their numbers from 1. */
export const renewLeases = (schema: string): string => `
CREATE FUNCTION ${schema}.renew_leases(lease_ms int, lane_keys uuid[], fences bigint[]) RETURNS int[] ${PLPGSQL} AS $$
DECLARE
  held int[] := ${schema}.lock_held_lanes(lane_keys, fences);
BEGIN
  UPDATE ${schema}.lanes SET due_at = now() + lease_ms * interval '1 ms' FROM unnest(held) n WHERE key = lane_keys[n];
  RETURN held;
END $$;`;

/** Locks the lanes whose fence is still the caller's, and returns their numbers from 1. */
export const lockHeldLanes = (schema: string): string => `
CREATE FUNCTION ${schema}.lock_held_lanes(lane_keys uuid[], fences bigint[]) RETURNS int[] ${PLPGSQL} AS $$
BEGIN
  RETURN ARRAY(
    SELECT n FROM (SELECT * FROM unnest(lane_keys, fences) WITH ORDINALITY AS claim (key, fence, n) ORDER BY key) claim,
    LATERAL (SELECT FROM ${schema}.lanes WHERE key = claim.key AND fence IS NOT DISTINCT FROM claim.fence FOR UPDATE) locked
  );
END $$;`;

/**
 * Ends or updates each head job and releases its lane, but only where the fence is still the caller's. Returns the
 * numbers, from 1, of those jobs, with the line of each lane that still has work.
 */
export const settleJobs = (schema: string): string => `
CREATE FUNCTION ${schema}.settle_jobs(
  lane_keys uuid[], fences bigint[], positions bigint[],
  finished boolean[], delays_ms float8[], gates text[], progresses text[]
) RETURNS TABLE (n int, next_gate text, next_bulk boolean) ${PLPGSQL} AS $$
DECLARE
  held int[] := ${schema}.lock_held_lanes(lane_keys, fences);
BEGIN
  DELETE FROM ${schema}.jobs USING unnest(held) i
  WHERE finished[i] AND (lane, position) = (lane_keys[i], positions[i]);

  UPDATE ${schema}.jobs SET gate = coalesce(gates[i], gate), progress = coalesce(progresses[i], progress)
  FROM unnest(held) i
  WHERE coalesce(gates[i], progresses[i]) IS NOT NULL AND (lane, position) = (lane_keys[i], positions[i]);

  RETURN QUERY
    WITH next AS MATERIALIZED (
      SELECT i, head.gate,
             head.bulk AND (SELECT false FROM ${schema}.jobs WHERE lane = lane_keys[i] AND NOT bulk LIMIT 1) IS NULL AS bulk
      FROM unnest(held) i
      LEFT JOIN LATERAL (SELECT gate, bulk FROM ${schema}.jobs WHERE lane = lane_keys[i] ORDER BY position LIMIT 1) head ON true
    ), emptied AS (
      DELETE FROM ${schema}.lanes USING next WHERE next.gate IS NULL AND key = lane_keys[i]
    ), released AS (
      UPDATE ${schema}.lanes
      SET fence = NULL, gate = next.gate, bulk = next.bulk, due_at = now() + delays_ms[i] * interval '1 ms'
      FROM next WHERE next.gate IS NOT NULL AND key = lane_keys[i]
    )
    SELECT i, gate, bulk FROM next;
END $$;`;

/**
 * Every line that has lanes, and when its first is due. It hops through the index, one descent for each line. It also
 * moves lanes whose lease has run out to the front, or they would wait behind the whole backlog a second time.
 */
export const surveyLines = (schema: string): string => `
CREATE FUNCTION ${schema}.survey_lines()
RETURNS TABLE (line_gate text, line_tenant_id text, line_bulk boolean, due_in_ms float8) ${PLPGSQL} AS $$
BEGIN
  UPDATE ${schema}.lanes SET due_at = 'epoch' WHERE key = ANY (ARRAY(
    SELECT key FROM ${schema}.lanes WHERE fence IS NOT NULL AND due_at > 'epoch' AND due_at <= now() FOR UPDATE SKIP LOCKED
  ));

  RETURN QUERY
    WITH RECURSIVE line AS (
      (SELECT gate, tenant_id, bulk, due_at FROM ${schema}.lanes ORDER BY gate, tenant_id, bulk, due_at LIMIT 1)
      UNION ALL
      SELECT next.* FROM line, LATERAL (
        SELECT l.gate, l.tenant_id, l.bulk, l.due_at FROM ${schema}.lanes l
        WHERE (l.gate, l.tenant_id, l.bulk) > (line.gate, line.tenant_id, line.bulk)
        ORDER BY l.gate, l.tenant_id, l.bulk, l.due_at LIMIT 1
      ) next
    )
    SELECT gate, tenant_id, bulk, date_part('epoch', due_at - now()) * 1000 FROM line;
END $$;`;

/** How many jobs each tenant has, and how old the oldest is. It reads one small index and no parcel. */
export const countJobs = (schema: string): string => `
CREATE FUNCTION ${schema}.count_jobs() RETURNS TABLE (tenant_id text, jobs int, oldest_seconds float8) ${PLPGSQL} AS $$
BEGIN
  RETURN QUERY
    SELECT j.tenant_id, count(*)::int, date_part('epoch', now() - min(enqueued_at)) FROM ${schema}.jobs j GROUP BY 1;
END $$;`;
