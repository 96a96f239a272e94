import type { Cause } from '#contracts';

export interface Session {
  id: string;
  resumeUrl: string;
  /** The bot's own user, which only READY tells. */
  userId: string;
  shardCount: number;
  sequence: number;
}

/** What a shard's next holder must know. It is stored as JSON beside the lease. */
export interface ShardState {
  version: 1;
  /** Every event up to its sequence is stored. */
  session?: Session;
  /** The latest identify, and how many have followed one another closely. */
  identified?: { atMs: number; streak: number };
  halt?: Cause & { untilMs: number };
}

/** A session depends on all that went into its `setup`, so each setup has shards of its own. */
export interface ShardKey {
  setup: string;
  shardId: number;
}

export function nameOf({ setup, shardId }: ShardKey): string {
  return `${setup}/${shardId}`;
}
