import { CHURNING, INDEXED_PLPGSQL, type Migration, sqlMigration } from '#database';

export function outboxMigration(schema: string): Migration {
  return sqlMigration(
    'Outbox1798156800001',
    `
CREATE TABLE ${schema}.outbox (
  shard smallint NOT NULL,
  position bigint GENERATED ALWAYS AS IDENTITY,
  written_at timestamptz NOT NULL DEFAULT now(),
  exchange text NOT NULL,
  lane uuid NOT NULL,
  tenant_id text,
  parcel text NOT NULL,
  PRIMARY KEY (shard, position)
) WITH (${CHURNING});

CREATE TABLE ${schema}.relay_leases (
  shard smallint PRIMARY KEY,
  relay uuid NOT NULL,
  expires_at timestamptz NOT NULL
) WITH (fillfactor = 10);

-- Deletes the rows that were confirmed, and returns the lowest remaining rows of each shard that this relay holds
-- or can take. A shard found empty is released under the lease's row lock: a writer that commits too late to be
-- seen here therefore finds the lease free, and relays its rows itself.
-- Rows come back as runs that can each be one message. A replica with the wrong number of shards cannot publish, but
-- it can write rows, so the lane decides a run's queue.
CREATE FUNCTION ${schema}.relay_outbox(
  this_relay uuid, lease_ms int, rows_max int, bytes_max int, shard_count int,
  confirmed_shards smallint[], confirmed_positions text[]
) RETURNS TABLE (run_shard smallint, rows int, positions text, run_exchange text, queue_shard int, parcels text) ${INDEXED_PLPGSQL} AS $$
DECLARE
  last_shard int := greatest(
    (SELECT shard FROM ${schema}.outbox ORDER BY shard DESC LIMIT 1), (SELECT max(s) FROM unnest(confirmed_shards) s)
  );
  held smallint[];
  this_shard smallint;
BEGIN
  -- Losing this commit in a crash only repeats parcels, which receivers drop.
  PERFORM set_config('synchronous_commit', 'off', true);

  WITH taken AS (
    INSERT INTO ${schema}.relay_leases AS lease
    SELECT s, this_relay, now() + lease_ms * interval '1 ms'
    FROM generate_series(0, last_shard) s
    WHERE s = ANY (confirmed_shards)
       OR (SELECT true FROM ${schema}.outbox WHERE shard = s ORDER BY position DESC LIMIT 1)
    ORDER BY s
    ON CONFLICT (shard) DO UPDATE SET relay = excluded.relay, expires_at = excluded.expires_at
    WHERE lease.relay = this_relay OR lease.expires_at <= now()
    RETURNING shard
  )
  SELECT coalesce(array_agg(shard), '{}') INTO held FROM taken;

  FOR n IN 1 .. cardinality(confirmed_shards) LOOP
    DELETE FROM ${schema}.outbox WHERE shard = confirmed_shards[n] AND position = ANY ((SELECT confirmed_positions[n]::bigint[])::bigint[]);
  END LOOP;

  FOREACH this_shard IN ARRAY held LOOP
    RETURN QUERY
      SELECT this_shard, count(*)::int, array_agg(position)::text, exchange,
             (('x' || left(lane::text, 8))::bit(32)::bigint % shard_count)::int, string_agg(parcel, chr(10) ORDER BY position)
      FROM (
        SELECT *, sum(octet_length(parcel)) OVER (ORDER BY position ROWS UNBOUNDED PRECEDING) - octet_length(parcel) AS bytes_before
        FROM ${schema}.outbox WHERE shard = this_shard ORDER BY position LIMIT rows_max
      ) lowest WHERE bytes_before < bytes_max GROUP BY 4, 5;
    IF NOT FOUND THEN
      UPDATE ${schema}.relay_leases SET expires_at = '-infinity' WHERE shard = this_shard;
    END IF;
  END LOOP;
END $$;
`,
  );
}
