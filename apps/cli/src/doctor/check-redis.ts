import { once } from 'node:events';
import { Redis } from 'ioredis';
import { messageOf, within } from '#concurrency';
import type { Finding } from '#contracts';
import { tlsOptionsFor } from '#redis';
import { checkVersion, ok, problem, STEP_TIMEOUT_MS, warning } from './finding.js';

/** The fields of `INFO`, which providers allow where they forbid `CONFIG`. */
type Info = Record<string, string | undefined>;

function checkEviction({ maxmemory, maxmemory_policy: policy }: Info): Finding {
  const fix = 'Give Redis a maxmemory, and set maxmemory-policy to volatile-lru';
  if (maxmemory === '0') return warning('eviction', "no maxmemory bounds a day's event ids", fix);
  if (policy === 'noeviction')
    return warning('eviction', 'once full, Redis will refuse the rate limiter', fix);
  return ok('eviction', policy ?? 'managed by the provider');
}

function* checkInfo(report: string, isLocal: boolean): Iterable<Finding> {
  const info = Object.fromEntries(report.split('\r\n').map((line) => line.split(':', 2))) as Info;
  yield info.valkey_version
    ? checkVersion('Valkey', info.valkey_version, '7')
    : checkVersion('Redis', info.redis_version ?? '0', '7');
  if (info.cluster_enabled === '1')
    yield problem('mode', 'this is a cluster', 'Point REDIS_URL at a server with cluster mode off');
  if (info.role === 'slave') yield problem('mode', 'this is a replica', 'Point REDIS_URL at the primary');
  // The one that `relevo up` starts is not the user's to tune.
  if (!isLocal) yield checkEviction(info);
}

/** Inside a script, a refusal is worded otherwise, and differently by each version. */
function unlessForbidden<Answer>(asking: Promise<Answer>): Promise<Answer | undefined> {
  return asking.catch((error: unknown) => {
    if (/NOPERM|ACL failure|can't run this command/.test(messageOf(error))) return undefined;
    throw error;
  });
}

export async function* checkRedis(url: string, isLocal: boolean): AsyncIterable<Finding> {
  const redis = new Redis(url, {
    ...tlsOptionsFor(url),
    retryStrategy: null,
    commandTimeout: STEP_TIMEOUT_MS,
    disconnectTimeout: 0,
  }).on('error', () => undefined);
  try {
    await within(STEP_TIMEOUT_MS, 'Redis', once(redis, 'ready'));
    const clock = await unlessForbidden(redis.eval("return redis.call('TIME')", 0));
    if (clock === undefined)
      yield problem(
        'rights',
        "the user may not run the rate limiter's script",
        'Add +@scripting and +time to its ACL',
      );
    const report = await unlessForbidden(redis.info());
    if (report === undefined)
      yield warning(
        'rights',
        "the user may not ask for the server's INFO",
        'Add +info to its ACL, for the other checks',
      );
    else yield* checkInfo(report, isLocal);
  } finally {
    redis.disconnect();
  }
}
