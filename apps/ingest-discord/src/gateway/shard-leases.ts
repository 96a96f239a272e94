import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Batcher } from '#concurrency';
import { deriveId } from '#contracts';
import { columns, Database, statement } from '#database';
import { SCHEMA } from './migration.js';
import { nameOf, type ShardKey, type ShardState } from './shard-state.js';

const LEASE = `interval '8 s'`;
const PRESENCE = `interval '3 s'`;

/** Long enough for every replica to hear of a change, so that none starts the old setup again. */
const RETIREMENT = `interval '3 s'`;

export interface Survey {
  replicas: number;
  shards: (ShardKey & { isHeld: boolean; shardCount: number | null })[];
}

const SURVEY = statement<Survey>(`
  WITH present AS (
    INSERT INTO ${SCHEMA}.gateway_replicas VALUES ($1, $2, now())
    ON CONFLICT (id) DO UPDATE SET setups = $2, seen_at = now()
  )
  SELECT
    (SELECT count(*)::int + 1 FROM ${SCHEMA}.gateway_replicas
     WHERE id <> $1 AND setups = $2 AND seen_at > now() - ${PRESENCE}) AS replicas,
    (SELECT coalesce(json_agg(json_build_object(
       'setup', setup, 'shardId', shard_id, 'isHeld', held_until > now(), 'shardCount', shard_count)), '[]')
     FROM ${SCHEMA}.gateway_shards WHERE setup = ANY ($3)) AS shards`);

const LEAVE = statement(`DELETE FROM ${SCHEMA}.gateway_replicas WHERE id = $1`);

const CLAIM = statement<{ state: string | null }>(`
  INSERT INTO ${SCHEMA}.gateway_shards AS shard (holder, setup, shard_id, held_until)
  VALUES ($1, $2, $3, now() + ${LEASE})
  ON CONFLICT (setup, shard_id) DO UPDATE SET holder = $1, held_until = excluded.held_until
  WHERE shard.held_until <= now()
  RETURNING state`);

const RENEW = statement<ShardKey>(`
  UPDATE ${SCHEMA}.gateway_shards AS shard SET held_until = now() + ${LEASE}, state = held.state
  FROM unnest($2::uuid[], $3::int[], $4::text[]) AS held (setup, shard_id, state)
  WHERE (shard.setup, shard.shard_id, shard.holder) = (held.setup, held.shard_id, $1)
  RETURNING shard.setup, shard.shard_id AS "shardId"`);

const RELEASE = statement(`
  UPDATE ${SCHEMA}.gateway_shards
  SET holder = NULL, state = $4, held_until = CASE WHEN $5 THEN now() + ${RETIREMENT} ELSE now() END
  WHERE (holder, setup, shard_id) = ($1, $2, $3)`);

const SET_COUNT = statement(
  `UPDATE ${SCHEMA}.gateway_shards SET shard_count = $2 WHERE setup = $1 AND shard_id = 0`,
);

export type Holding = ShardKey & { readonly state: ShardState };

/**
 * A lease shares its row with the session, so one statement renews the one and saves the other, and a replica that
 * has lost a shard can no longer write its sequence.
 */
@Injectable()
export class ShardLeases {
  private readonly replicaId = randomUUID();
  private readonly renewals = new Batcher<Holding, boolean>((holdings) => this.renewAll(holdings));

  constructor(private readonly database: Database) {}

  /** Also tells the other replicas that this one takes a share. */
  async survey(setups: string[]): Promise<Survey> {
    const digest = deriveId(...setups.toSorted());
    const [survey] = await this.database.run(SURVEY, [this.replicaId, digest, setups]);
    return survey as Survey;
  }

  async leave(): Promise<void> {
    await this.database.run(LEAVE, [this.replicaId]);
  }

  /** Undefined if another replica was quicker. */
  async claim({ setup, shardId }: ShardKey): Promise<ShardState | undefined> {
    const [row] = await this.database.run(CLAIM, [this.replicaId, setup, shardId]);
    return row && (row.state === null ? { version: 1 } : (JSON.parse(row.state) as ShardState));
  }

  /** Saves the state, and says whether the shard is still this replica's. */
  renew(holding: Holding): Promise<boolean> {
    return this.renewals.add(holding);
  }

  async release({ setup, shardId, state }: Holding, isRetired: boolean): Promise<void> {
    await this.database.run(RELEASE, [this.replicaId, setup, shardId, JSON.stringify(state), isRetired]);
  }

  async setShardCount(setup: string, shardCount: number): Promise<void> {
    await this.database.run(SET_COUNT, [setup, shardCount]);
  }

  private async renewAll(holdings: Holding[]): Promise<boolean[]> {
    const rows = holdings.map(({ setup, shardId, state }) => ({
      setup,
      shardId,
      state: JSON.stringify(state),
    }));
    const renewed = await this.database.run(RENEW, [
      this.replicaId,
      ...columns(rows, 'setup', 'shardId', 'state'),
    ]);
    const names = new Set(renewed.map(nameOf));
    return holdings.map((holding) => names.has(nameOf(holding)));
  }
}
