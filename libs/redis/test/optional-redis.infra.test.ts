import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { OptionalRedis } from '#redis';
import { setLogLevel } from '#telemetry';
import { withRedis } from '../../../test/support/clean-slate.js';
import { reservePort } from '../../../test/support/ports.js';
import { workerServers } from '../../../test/support/worker-servers.js';

const url = workerServers().urls.redis;

async function connect() {
  const redis = new OptionalRedis(url);
  onTestFinished(() => redis.close());
  await once(redis.client, 'ready');
  return redis;
}

async function promote() {
  await withRedis(url, (admin) => admin.replicaof('NO', 'ONE'));
}

it('connects again once its server has become a replica, but not after another refusal', async () => {
  setLogLevel('error');
  const { client } = await connect();
  const first = await client.client('ID');
  await expect(client.call('NONSENSE')).rejects.toThrow('unknown command');
  expect(await client.client('ID')).toBe(first);

  const absentPrimary = await reservePort();
  onTestFinished(promote);
  await client.replicaof('127.0.0.1', absentPrimary);
  await expect(client.eval(`redis.call('SET', KEYS[1], 1)`, 1, 'written')).rejects.toThrow('READONLY');
  await promote();
  await expect.poll(() => client.client('ID').catch(() => first)).not.toBe(first);
});
