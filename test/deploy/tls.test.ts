import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { textsTo } from '../support/bots.js';
import { createDatabase } from '../support/clean-slate.js';
import { Installation } from '../support/installation.js';
import { useScratchFolder } from '../support/scratch-folder.js';
import { workerServers } from '../support/worker-servers.js';
import { startTlsProxies } from './tls-proxies.js';

const folder = useScratchFolder();
let relevo: Installation;
let tls: Awaited<ReturnType<typeof startTlsProxies>>;

beforeAll(async () => {
  const { urls, template } = workerServers();
  relevo = await Installation.start(urls, [], {}, { template });
  tls = await startTlsProxies(relevo.urls, folder.path);
  Object.assign(relevo.env, tls.env, { NODE_EXTRA_CA_CERTS: tls.caFile });
});

afterAll(async () => {
  await relevo?.stop();
  tls?.stop();
});

it('carries a message with all three servers behind a private CA', async () => {
  await (await relevo.launch(['all'])).ready();
  const bot = await relevo.addBot('telegram');
  bot.say({ user: '7', text: 'sealed' });
  await expect.poll(() => textsTo(bot, '7')).toEqual(['echo sealed']);
});

it('backs up and restores, also by a URL that only pg understands', async () => {
  const file = join(folder.path, 'relevo.dump');
  expect(await relevo.cli(['backup', file])).toMatchObject({ code: 0, stderr: '' });

  const { pathname } = new URL(await createDatabase(relevo.urls.database));
  const DATABASE_URL = Object.assign(new URL(tls.env.DATABASE_URL), { pathname, search: 'ssl=true' }).href;
  expect(await relevo.cli(['restore', file], { DATABASE_URL })).toMatchObject({ code: 0, stderr: '' });
});

it('refuses a certificate that it does not trust, and says so for each server', async () => {
  const untrusting = { NODE_EXTRA_CA_CERTS: undefined };
  const router = await relevo.launch(['router'], untrusting);
  for (const server of ['RabbitMQ', 'Postgres', 'Redis']) {
    await expect
      .poll(() => router.lines.filter((line) => line.includes(server)).join('\n'))
      .toContain('unable to verify the first certificate');
  }
  await expect
    .poll(() => router.readiness())
    .toMatchObject({ ready: false, checks: { postgres: false, rabbitmq: false, redis: false } });
  expect(await relevo.cli(['backup', join(folder.path, 'refused.dump')], untrusting)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('unable to verify the first certificate'),
  });
});
