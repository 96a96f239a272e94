import { INDEXED_PLPGSQL } from '#database';
import { EXPRESS } from './express.js';
import { lockCappedGates } from './functions.js';

/** A claim that comes this late still gets the turns that it missed. */
const CATCH_UP_MS = 100;

/**
 * `claim_jobs`, for when some of the lines' tenants have `rates`. Only a job's first claim uses up a turn. A row that
 * `is_spent` says when its tenant has the next. Paces are locked before gates, in key order.
 */
export const claimPacedJobs = (schema: string): string => `
CREATE FUNCTION ${schema}.claim_paced_jobs(
  lease_ms int, gates text[], tenant_ids text[], bulks boolean[], wanted int[], concurrencies int[], rates int[]
) RETURNS TABLE (
  line int, lane_key uuid, lane_fence bigint, interrupted boolean,
  job_parcel text, job_progress text, age_ms float8, due_in_ms float8, is_spent boolean
) ${INDEXED_PLPGSQL} AS $$
DECLARE
  paced record;
  unpaced int[] := ARRAY(SELECT n FROM generate_subscripts(rates, 1) n WHERE rates[n] IS NULL);
  clock timestamptz;
  next_in_s float8;
  room int;
  started int;
BEGIN
  INSERT INTO ${schema}.paces
  SELECT DISTINCT tenant_ids[n], now() FROM generate_subscripts(rates, 1) n WHERE rates[n] IS NOT NULL ORDER BY 1
  ON CONFLICT (tenant_id) DO UPDATE SET next_at = now() WHERE false;
  ${lockCappedGates(schema)}
  clock := clock_timestamp();

  RETURN QUERY
    SELECT unpaced[c.line], c.lane_key, c.lane_fence, c.interrupted, c.job_parcel, c.job_progress, c.age_ms, c.due_in_ms, false
    FROM ${schema}.claim_jobs(
      lease_ms, ${['gates', 'tenant_ids', 'bulks', 'wanted', 'concurrencies'].map((list) => `ARRAY(SELECT ${list}[n] FROM unnest(unpaced) n)`).join(', ')}
    ) c;

  -- In any order, or a tenant's first line would take every turn.
  FOR paced IN
    SELECT n, gates[n] AS gate, tenant_ids[n] AS tenant_id, rates[n] AS rate, gates[n] NOT LIKE '%${EXPRESS}' AS takes_turns
    FROM generate_subscripts(rates, 1) n WHERE rates[n] IS NOT NULL ORDER BY bulks[n], random()
  LOOP
    SELECT greatest(date_part('epoch', next_at - clock), -${CATCH_UP_MS / 1000}) INTO next_in_s
    FROM ${schema}.paces WHERE tenant_id = paced.tenant_id;
    room := wanted[paced.n];
    IF paced.takes_turns THEN room := least(room, floor(-next_in_s * paced.rate) + 1); END IF;
    started := 0;

    IF room <= 0 THEN
      RETURN QUERY
        SELECT paced.n, NULL::uuid, NULL::bigint, NULL::boolean, NULL, NULL, NULL::float8, due, false
        FROM unnest(${schema}.lines_due_in_ms(ARRAY[paced.gate], ARRAY[paced.tenant_id], ARRAY[bulks[paced.n]])) due
        WHERE due IS NOT NULL;
    ELSE
      FOR line, lane_key, lane_fence, interrupted, job_parcel, job_progress, age_ms, due_in_ms IN
        SELECT * FROM ${schema}.claim_jobs(
          lease_ms, ARRAY[paced.gate], ARRAY[paced.tenant_id], ARRAY[bulks[paced.n]], ARRAY[room],
          ARRAY[concurrencies[paced.n]]
        )
      LOOP
        line := paced.n;
        is_spent := false;
        IF NOT interrupted AND job_progress IS NULL THEN started := started + 1; END IF;
        RETURN NEXT;
      END LOOP;
    END IF;
    CONTINUE WHEN NOT paced.takes_turns;

    IF started > 0 THEN
      next_in_s := next_in_s + started::float8 / paced.rate;
      UPDATE ${schema}.paces SET next_at = clock + next_in_s * interval '1 s' WHERE tenant_id = paced.tenant_id;
    END IF;
    IF next_in_s > 0 THEN
      RETURN QUERY SELECT paced.n, NULL::uuid, NULL::bigint, NULL::boolean, NULL, NULL, NULL::float8, next_in_s * 1000, true;
    END IF;
  END LOOP;
END $$;`;
