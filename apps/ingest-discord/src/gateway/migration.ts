import { sqlMigration } from '#database';

export const SCHEMA = 'ingest_discord';

export const gatewayMigration = sqlMigration(
  'Gateway1798243200000',
  `CREATE TABLE ${SCHEMA}.gateway_shards (
    setup uuid,
    shard_id int,
    -- On shard 0, for a bot that names none: what Discord recommended.
    shard_count int,
    holder uuid,
    held_until timestamptz NOT NULL,
    state text,
    PRIMARY KEY (setup, shard_id)
  ) WITH (fillfactor = 50);

  CREATE TABLE ${SCHEMA}.gateway_replicas (
    id uuid PRIMARY KEY,
    -- A digest of the setups that it follows: a replica with another configuration takes no share of these.
    setups uuid NOT NULL,
    seen_at timestamptz NOT NULL
  );

  CREATE TABLE ${SCHEMA}.gateway_identifies (
    application_id text,
    bucket int,
    taker uuid NOT NULL,
    next_at timestamptz NOT NULL,
    PRIMARY KEY (application_id, bucket)
  )`,
);
