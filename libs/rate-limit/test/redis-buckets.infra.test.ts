import { once } from 'node:events';
import { Redis } from 'ioredis';
import { afterAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { RateLimiter } from '#rate-limit';
import { OptionalRedis } from '#redis';
import { setLogLevel } from '#telemetry';
import { workerServers } from '../../../test/support/worker-servers.js';
import { RedisBuckets } from '../src/redis-buckets.js';
import { behavesAsBuckets } from './buckets-suite.js';
import { MINUTE, pace, take, windowOf } from './support.js';

setLogLevel('error');

const url = workerServers().urls.redis;
const redis = new Redis(url);
beforeEach(() => redis.flushall());
afterAll(() => redis.disconnect());

/** Put before a script, this answers its TIME from an argument and passes every other command to Redis. */
const CLOCK_FROM_ARGUMENT = `
local call = redis.call
local redis = { call = function(command, ...)
  if command == 'TIME' then return { ARGV[2] / 1000, 0 } end
  return call(command, ...)
end }`;

function withClock(clockMs) {
  const client = {
    defineCommand(name, { lua }) {
      client[name] = (operations) => redis.eval(CLOCK_FROM_ARGUMENT + lua, 0, operations, clockMs());
    },
  };
  return client;
}

describe('RedisBuckets', () => {
  behavesAsBuckets(async (clockMs) => {
    await redis.flushall();
    return new RedisBuckets(withClock(clockMs));
  });

  it('keeps each key for as long as it matters, and not for ever', async () => {
    const shared = [pace('pace', 10), windowOf('window', 1, 10)];
    await new RedisBuckets(redis).apply([
      take({ shared, horizon: 10 }),
      take({ shared, horizon: 10 }),
      { op: 'pause', key: 'pause', delayMs: 20 * MINUTE },
    ]);
    const keys = await redis.keys('*');
    const minutesLeft = await Promise.all(
      keys.map(async (key) => [key, Math.round((await redis.pttl(key)) / MINUTE)]),
    );
    expect(Object.fromEntries(minutesLeft)).toEqual({ pace: 20, window: 20, pause: 20 });
  });
});

describe('RateLimiter', () => {
  async function startReplica(replicas) {
    const connection = new OptionalRedis(url);
    onTestFinished(() => connection.close());
    await once(connection.client, 'ready');
    return { connection, limiter: new RateLimiter(connection, () => replicas) };
  }

  async function countGrants({ limiter }, asks) {
    const ask = () => limiter.apply(take({ shared: [windowOf('bot', 30, 60)] }));
    const rulings = await Promise.all(Array.from({ length: asks }, ask));
    return rulings.filter(({ verdict }) => verdict === 'granted').length;
  }

  it('lets one replica use what the others leave, and no more', async () => {
    const [quiet, busy] = await Promise.all([startReplica(2), startReplica(2)]);
    // On a busy machine Redis can miss its deadline, and each replica would then count alone.
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    expect(await countGrants(quiet, 5)).toBe(5);
    expect(await countGrants(busy, 50)).toBe(25);
  });

  it('keeps to its share without Redis', async () => {
    const replica = await startReplica(3);
    replica.connection.close();
    expect(await countGrants(replica, 50)).toBe(10);
  });
});
