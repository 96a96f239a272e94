import { Injectable } from '@nestjs/common';
import { DAY_SECONDS, parseJson } from '#contracts';
import { OptionalRedis } from '#redis';
import type { Snapshot } from '#tenancy';

const KEY = 'relevo:config:1';
const KEEP_SECONDS = DAY_SECONDS;

/** The latest snapshot in Redis, secrets still sealed, so that a change is read from Postgres once and not by all. */
@Injectable()
export class SnapshotCache {
  constructor(private readonly redis: OptionalRedis) {}

  async read(): Promise<Snapshot | undefined> {
    const json = parseJson((await this.redis.attempt((client) => client.get(KEY))) ?? '');
    return json.ok ? (json.value as Snapshot) : undefined;
  }

  async write(snapshot: Snapshot): Promise<void> {
    await this.redis.attempt((client) => client.set(KEY, JSON.stringify(snapshot), 'EX', KEEP_SECONDS));
  }

  async invalidate(): Promise<void> {
    await this.redis.attempt((client) => client.del(KEY));
  }
}
