import { Injectable } from '@nestjs/common';
import { DAY_SECONDS } from '#contracts';
import { OptionalRedis } from '#redis';

const REMEMBER_SECONDS = DAY_SECONDS;

const REMEMBER_SCRIPT = /* lua */ `for _, key in ipairs(KEYS) do redis.call('SET', key, 1, 'EX', ARGV[1]) end`;

function keyOf(id: string): string {
  return `relevo:seen:${id}`;
}

/** Drops most repeats before they cost anything. It may forget; the router's inbox is the authority. */
@Injectable()
export class SeenFilter {
  constructor(private readonly redis: OptionalRedis) {}

  async seen(ids: string[]): Promise<boolean[]> {
    const marks = await this.redis.attempt((client) => client.mget(ids.map(keyOf)));
    return ids.map((_, index) => Boolean(marks?.[index]));
  }

  /** Only for ids that are already stored: marking first would discard the retry of an event lost in between. */
  remember(ids: string[]): void {
    if (ids.length === 0) return;
    void this.redis.attempt((client) =>
      client.eval(REMEMBER_SCRIPT, ids.length, ...ids.map(keyOf), REMEMBER_SECONDS),
    );
  }
}
