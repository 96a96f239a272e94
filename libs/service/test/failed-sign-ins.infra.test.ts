import { randomUUID } from 'node:crypto';
import { expect, it, onTestFinished, vi } from 'vitest';
import { OptionalRedis } from '#redis';
import { workerServers } from '../../../test/support/worker-servers.js';
import { FailedSignIns } from '../src/access/failed-sign-ins.js';

async function startReplica() {
  const redis = new OptionalRedis(workerServers().urls.redis);
  onTestFinished(() => redis.close());
  await expect.poll(() => redis.available).toBe(true);
  return { redis, signIns: new FailedSignIns(redis) };
}

it('shares the failures that a replica counted while Redis was away, once', async () => {
  const [one, other, source] = [await startReplica(), await startReplica(), randomUUID()];
  // On a busy machine Redis can miss its deadline, and each replica would then count alone.
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const away = vi.spyOn(one.redis, 'available', 'get').mockReturnValue(false);
  for (let failures = 0; failures < 57; failures += 1) await one.signIns.count(source, 1);
  away.mockRestore();

  for (const { signIns } of [one, one, other]) expect(await signIns.count(source, 1)).toBe(0);
  expect(await other.signIns.count(source, 1)).toBeGreaterThan(0);
});
