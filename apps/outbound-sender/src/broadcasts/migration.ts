import { INDEXED_PLPGSQL, sqlMigration } from '#database';
import { SCHEMA } from '../schema.js';

export const withdrawalMigration = sqlMigration(
  'Withdrawal1798500000401',
  `
-- Ends jobs that wait, and returns their ids. One at the head of its lane is left alone if a worker holds it, or if
-- its progress is no longer what the caller saw.
CREATE FUNCTION ${SCHEMA}.withdraw_jobs(
  owner text, lane_keys uuid[], ids uuid[], replays int[], progresses text[], endings text[], OUT withdrawn uuid[]
) ${INDEXED_PLPGSQL} AS $$
DECLARE
  locked uuid[] := ARRAY(SELECT key FROM ${SCHEMA}.lanes WHERE key = ANY (lane_keys) ORDER BY key FOR UPDATE);
  heads uuid[];
  head_fences bigint[];
BEGIN
  WITH behind AS (
    DELETE FROM ${SCHEMA}.jobs WHERE lane = ANY (locked) AND array_position(ids, id) IS NOT NULL RETURNING id
  ), taken AS (
    UPDATE ${SCHEMA}.lanes SET fence = nextval('${SCHEMA}.fences')
    WHERE key = ANY (locked) AND fence IS NULL AND array_position(ids, id) IS NOT NULL
      AND progress IS NOT DISTINCT FROM progresses[array_position(ids, id)]
    RETURNING id, key, fence
  )
  SELECT array_agg(key), array_agg(fence), array_agg(id) || ARRAY(TABLE behind) INTO heads, head_fences, withdrawn FROM taken;
  IF heads IS NOT NULL THEN
    PERFORM ${SCHEMA}.settle_jobs(
      heads, head_fences, array_fill(true, ARRAY[cardinality(heads)]), array_fill(0::float8, ARRAY[cardinality(heads)]), '{}', '{}'
    );
  END IF;
  INSERT INTO ${SCHEMA}.endings (id, replay, tenant_id, ending)
  SELECT id, replays[array_position(ids, id)], owner, endings[array_position(ids, id)] FROM unnest(withdrawn) id
  ON CONFLICT (id, replay) DO UPDATE SET ending = excluded.ending, ended_at = now();
END $$;`,
);
