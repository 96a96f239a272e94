import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Simulator } from '../../apps/simulator/src/index.js';
import { PRODUCTION, render } from '../../scripts/manifests/chart.js';
import { credentialsOf, ECHO, textsTo } from '../support/bots.js';
import { cleanSlate } from '../support/clean-slate.js';
import { PATIENT_DELIVERY } from '../support/installation.js';
import { reservePort } from '../support/ports.js';
import { useScratchFolder } from '../support/scratch-folder.js';
import { until } from '../support/until.js';
import { workerServers } from '../support/worker-servers.js';
import { LocalPods } from './kubernetes/local-pods.js';
import { SERVICES } from './routes.js';
import { startTlsProxies } from './tls-proxies.js';

const folder = useScratchFolder();
const RELEVO_ADMIN_TOKEN = randomBytes(16).toString('hex');
const running: Record<string, ReturnType<LocalPods['start']>> = {};
let simulator: Simulator;
let tls: Awaited<ReturnType<typeof startTlsProxies>>;
let pods: LocalPods;
let noDatabase: { DATABASE_URL: string };

const podOf = (service: string) => pods.find('Deployment', `relevo-${service}`).spec.template.spec;

/** Where the chart's Ingress sends a path. */
function throughIngress(part: string, path: string) {
  const { paths } = pods.find('Ingress', `relevo-${part}`).spec.rules[0].http;
  const { name, port } = paths.find((rule) => path.startsWith(rule.path)).backend.service;
  return pods.urlOf(name, port.name) + path;
}

beforeAll(async () => {
  simulator = await Simulator.start();
  tls = await startTlsProxies(await cleanSlate(workerServers().urls), folder.path);
  noDatabase = { DATABASE_URL: `postgres://relevo@127.0.0.1:${await reservePort()}/relevo` };
  const objects = await render({
    ...PRODUCTION,
    settings: {
      TELEGRAM_API_ROOT: simulator.roots.telegram,
      DISCORD_API_ROOT: simulator.roots.discord,
      WHATSAPP_API_ROOT: simulator.roots.whatsapp,
      RELEVO_TENANT_BACKLOG: 5_000_000,
    },
    privateCa: { secret: 'ca' },
    ingress: { webhooks: { enabled: true }, api: { enabled: true } },
    backup: { enabled: true, keep: 2 },
    keda: { enabled: true },
  });
  pods = new LocalPods(objects, join(folder.path, 'pods'), {
    'relevo-secrets': {
      ...tls.env,
      RELEVO_ADMIN_TOKEN,
      RELEVO_MASTER_KEY: randomBytes(32).toString('base64'),
    },
    ca: { 'ca.crt': readFileSync(tls.caFile, 'utf8') },
  });
  await pods.assignPorts();
});

afterAll(async () => {
  pods?.stop();
  tls?.stop();
  await simulator?.stop();
});

it('migrates an empty database and boots every Deployment at once, and their probes answer', async () => {
  await Promise.all(
    SERVICES.map(async (service) => {
      const [name, pod] = [`relevo-${service}`, podOf(service)];
      const migration = await pods.run(name, pod, pod.initContainers[0]);
      expect(migration).toEqual({ code: 0, output: expect.stringContaining('up to date') });
      const [container] = pod.containers;
      const run = (running[service] = pods.start(name, pod, container));
      for (const { httpGet } of [container.startupProbe, container.livenessProbe, container.readinessProbe]) {
        const answers = async () => {
          if (run.child.exitCode !== null) throw new Error(run.output);
          return (await fetch(pods.urlOf(name, httpGet.port) + httpGet.path).catch(() => undefined))?.ok;
        };
        await until(`${name} answers ${httpGet.path}`, answers, { timeoutMs: 90_000, intervalMs: 200 });
      }
    }),
  );
});

it('carries a message of each platform from the Ingress to its reply', async () => {
  const optionsFor = (name: string) => {
    const url = () => throughIngress('webhooks', `/webhooks/${name}/${name}`);
    return { name, webhook: { url }, webhookUrl: url, ...PATIENT_DELIVERY };
  };
  const bots = [
    simulator.telegram.addBot(optionsFor('telegram')),
    simulator.discord.addBot(optionsFor('discord')),
    simulator.whatsapp.addApp(optionsFor('whatsapp')),
  ];
  const applied = await fetch(throughIngress('api', '/v1/config'), {
    method: 'POST',
    headers: { authorization: `Bearer ${RELEVO_ADMIN_TOKEN}`, 'content-type': 'application/json' },
    body: JSON.stringify({
      tenants: [{ id: 'acme', routes: [ECHO] }],
      bots: bots.map((bot) => ({ ...credentialsOf(bot), tenant: 'acme' })),
    }),
  });
  const { version } = await applied.json();
  for (const service of SERVICES) {
    await expect
      .poll(async () => (await fetch(`${pods.urlOf(`relevo-${service}`, 'metrics')}/metrics`)).text())
      .toContain(`\nrelevo_config_version ${version}\n`);
  }
  for (const bot of bots) {
    bot.say({ user: '15550001', text: '/hello' });
    await expect.poll(() => textsTo(bot, '15550001')).toEqual(['echo /hello']);
  }
});

it.each(['router', 'outbound-sender'])('serves each series that KEDA scales %s by', async (service) => {
  const { triggers } = pods.find('ScaledObject', `relevo-${service}`).spec;
  const backlogs = triggers.filter(({ type }) => type === 'metrics-api');
  expect(backlogs).toHaveLength(2);
  for (const { metadata } of backlogs) {
    await expect
      .poll(async () => (await fetch(pods.localize(metadata.url))).text())
      .toContain(`\n${metadata.valueLocation} `);
  }
});

it('backs up and prunes, and prunes no archive after a failure', async () => {
  const pod = pods.find('CronJob', 'relevo-backup').spec.jobTemplate.spec.template.spec;
  const volume = pods.volumePath('backups');
  const old = [
    'relevo-20200101T000000Z.dump',
    'relevo-20200102T000000Z.dump',
    'relevo-20200103T000000Z.dump',
  ];
  for (const name of ['by-hand.dump', ...old, `${old[0]}.7.partial`]) writeFileSync(join(volume, name), '');
  utimesSync(join(volume, `${old[0]}.7.partial`), 0, 0);

  expect(await pods.run('backup', pod, pod.containers[0], noDatabase)).toMatchObject({ code: 1 });
  expect(readdirSync(volume)).toEqual(['by-hand.dump', ...old]);

  expect(await pods.run('backup', pod, pod.containers[0])).toMatchObject({ code: 0 });
  expect(readdirSync(volume)).toEqual(['by-hand.dump', old[2], expect.stringMatching(/Z\.dump$/)]);
  expect(readFileSync(join(volume, readdirSync(volume)[2]), 'latin1')).toMatch(/^PGDMP/);
});

it('starts ingest while Postgres is down, holds the others back, and lets no failed migration pass', async () => {
  const [ingest, router] = [podOf('ingest-telegram'), podOf('router')];
  expect(await pods.run('init', ingest, ingest.initContainers[0], noDatabase)).toMatchObject({ code: 0 });

  const waiting = pods.start('init', router, router.initContainers[0], noDatabase);
  await expect.poll(() => waiting.output).toMatch(/ECONNREFUSED.*; waiting/);
  waiting.child.kill('SIGTERM');
  expect(await waiting.exited).toBe(1);

  // As a proxy does when nothing stands behind it.
  const proxy = createServer((socket) => socket.resume().end()).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  const behindProxy = { DATABASE_URL: `postgres://relevo@127.0.0.1:${proxy.address().port}/relevo` };
  const skipped = await pods
    .run('init', ingest, ingest.initContainers[0], behindProxy)
    .finally(() => proxy.close());
  expect(skipped).toEqual({ code: 0, output: expect.stringContaining('skipped') });

  const DATABASE_URL = Object.assign(new URL(tls.env.DATABASE_URL), { pathname: 'absent' }).href;
  expect(await pods.run('init', ingest, ingest.initContainers[0], { DATABASE_URL })).toMatchObject({
    code: 1,
  });
});

it('passes "helm test", which fails once a service has stopped or the token is wrong', async () => {
  const pod = pods.find('Pod', 'relevo-test').spec;
  const [check] = pod.containers;
  const passed = await pods.run('test', pod, check);
  expect(passed.code).toBe(0);
  expect(passed.output.match(/is well/g)).toHaveLength(7);

  running.router.child.kill('SIGTERM');
  expect(await running.router.exited).toBe(0);
  const impatient = { ...check, command: check.command.with(2, '0') };
  // It looks once, and a service may just then have found Postgres or Redis slow.
  const failed = await until('the token is tried', async () => {
    const run = await pods.run('test', pod, impatient, { RELEVO_ADMIN_TOKEN: 'wrong' });
    return !run.output.includes('tenant-config lacks') && run;
  });
  expect(failed.code).toBe(1);
  expect(failed.output).toContain('router does not answer');
  expect(failed.output).toContain('tenant-config answers 401');
});
