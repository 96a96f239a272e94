import { afterAll, beforeAll, expect, it } from 'vitest';
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from './support/bots.js';
import { useInstallation } from './support/fixture.js';
import { handledBot, replying } from './support/handled-bot.js';
import { Respond } from './support/handler-server.js';
import { latch } from './support/latch.js';
import { startSilencer } from './support/silencer.js';
import { until } from './support/until.js';

const LAYOUT = [
  ['tenant-config'],
  ['ingest-telegram'],
  ['router'],
  ['router'],
  ['outbound-sender', 'dlq-inspector'],
];
const SOON = { timeout: 25_000, interval: 200 };
const HANDLER_MS = 200;

const context = useInstallation([]);
let broker: Awaited<ReturnType<typeof startSilencer>>;
let redis: typeof broker;
let postgres: typeof broker;

beforeAll(async () => {
  const { relevo } = context;
  const { amqp, database } = relevo.urls;
  [broker, redis, postgres] = await Promise.all(
    [amqp, relevo.urls.redis, database].map((url) => startSilencer(url)),
  );
  Object.assign(relevo.env, { AMQP_URL: broker.url, REDIS_URL: redis.url, DATABASE_URL: postgres.url });
  await relevo.launchAll(LAYOUT);
});
afterAll(() => [broker, redis, postgres].forEach((proxy) => proxy?.stop()));

async function read(path: string, tenant?: string) {
  return (await context.relevo.api('GET', `/v1/${path}${tenant ? `?tenant_id=${tenant}` : ''}`)).body;
}

const status = (tenant?: string) => expect.poll(() => read('status', tenant), SOON);
async function peakOf(tenant?: string) {
  // It is not while Redis is out of reach, or has just been slow.
  const { points } = await until('the history is whole', async () => {
    const history = await read('status/history', tenant);
    return history.complete && history;
  });
  return Math.max(0, ...points.map(({ stages }) => stages.router.backlog));
}
const withProblems = (...problems: object[]) => ({
  problems: expect.arrayContaining(problems.map((problem) => expect.objectContaining(problem))),
});

it("adds up the replicas' flows, counts a backlog once, and shows a key only its own", async () => {
  const { relevo } = context;
  const gate = latch();
  const { bot } = await handledBot(relevo, 'telegram', async () => {
    await gate.opened;
    await sleep(HANDLER_MS);
    return replying('one', 'two');
  });
  const quiet = await relevo.addBot('telegram');
  const key = await relevo.keyFor(quiet.name, ['read']);
  for (const user of range(30)) bot.say({ user: user + 1, text: 'hi' });
  await status().toMatchObject({
    stages: { ingest: { last_minute: 30 }, router: { last_minute: 0, backlog: 30 } },
  });
  // The history samples once a second.
  await expect.poll(async () => [await peakOf(), await peakOf(bot.name)], SOON).toEqual([30, 30]);

  gate.open();
  await expect.poll(async () => (await read('status')).stages.sender.per_second, SOON).toBeGreaterThan(1);
  await status(bot.name).toMatchObject({
    stages: { router: { last_minute: 30, failures: 0, backlog: 0 }, sender: { last_minute: 60, backlog: 0 } },
    dead_letters: 0,
    problems: [],
    unknown: [],
  });
  const { stages, reply_p95_ms, installation } = await read('status');
  expect(stages.router.p95_ms).toBeGreaterThan(HANDLER_MS);
  expect(reply_p95_ms).toBeGreaterThanOrEqual(stages.router.p95_ms);
  expect(installation.services).toContainEqual({ name: 'router', status: 'up', replicas: 2 });
  expect(installation.services).toContainEqual({ name: 'ingest-discord', status: 'unused', replicas: 0 });

  const idle = { per_second: 0, last_minute: 0, failures: 0, backlog: 0, oldest_seconds: 0, p95_ms: null };
  expect((await key.api('GET', '/v1/status')).body).toMatchObject({
    stages: { ingest: idle, router: idle, sender: idle },
    reply_p95_ms: null,
    installation: null,
  });
  const { points } = (await key.api('GET', '/v1/status/history')).body;
  expect(new Set(points.map((point) => point.stages.sender.per_second || 0))).toEqual(new Set([0]));
});

it("keeps the last hour over a restart, and gives none of it to the next holder of a tenant's id", async () => {
  const { relevo } = context;
  const [config] = relevo.hosting('tenant-config');
  expect(await peakOf()).toBe(30);
  await config.stop();
  await config.launch().ready();
  await expect.poll(async () => [await peakOf(), await peakOf('telegram-1')], SOON).toEqual([30, 30]);

  await relevo.api('DELETE', '/v1/bots/telegram-1');
  expect((await relevo.api('DELETE', '/v1/tenants/telegram-1')).status).toBe(204);
  await expect.poll(() => peakOf('telegram-1'), SOON).toBe(0);
  await relevo.apply({ tenants: [{ id: 'telegram-1' }] });
  expect([await peakOf(), await peakOf('telegram-1')]).toEqual([30, 0]);
});

it('names what is wrong, the worst first and each to its own tenant, until it is mended', async () => {
  const { relevo } = context;
  const down = await handledBot(relevo, 'telegram', () => undefined, { route: { name: 'orders' } });
  await down.handler.stop();
  const failing = await handledBot(relevo, 'telegram', () => new Respond(500));
  const revoked = await relevo.addBot('telegram', { bot: { token: `1:${'x'.repeat(35)}`, mode: 'polling' } });
  const spent = await relevo.addBot('telegram', { tenant: { limits: { inbound: { per_day: 1 } } } });
  const paused = await relevo.addBot('telegram', { tenant: { suspended: true } });
  for (const bot of [down.bot, spent, paused, failing.bot, failing.bot]) bot.say({ user: 1, text: 'hi' });
  await relevo.send(revoked, { chat_id: '1', text: 'hi' });

  const breaker = {
    kind: 'breaker_open',
    tenant_id: down.bot.name,
    route: 'orders',
    count: 1,
    severity: 'critical',
  };
  await status().toMatchObject(
    withProblems(
      breaker,
      { kind: 'bot_suspended', bot_id: revoked.name, reason: 'invalid_token' },
      { kind: 'polling_failing', bot_id: revoked.name, reason: 'invalid_token' },
      {
        kind: 'quota_exhausted',
        tenant_id: spent.name,
        quota: expect.objectContaining({ used: 1, limit: 1 }),
      },
      { kind: 'tenant_suspended', tenant_id: paused.name, count: 1 },
      { kind: 'handler_errors', tenant_id: failing.bot.name, count: 6 },
      { kind: 'dead_letters', count: 2 },
    ),
  );
  expect(await relevo.metric('relevo_polling_failing', `bot_id="${revoked.name}"`)).toBe(1);
  const severities = (await read('status')).problems.map(({ severity }) => severity);
  expect(severities.join(' ')).toMatch(/^(critical )+(warning ?)+$/);
  const key = await relevo.keyFor(down.bot.name, ['read']);
  expect((await key.api('GET', '/v1/status')).body).toMatchObject({ problems: [breaker], dead_letters: 0 });

  await down.handler.listen();
  await expect
    .poll(async () => (await read('status', down.bot.name)).problems, SOON)
    .not.toContainEqual(expect.objectContaining({ kind: breaker.kind }));
});

it('still answers without a service, then without the broker, Redis and Postgres too', async () => {
  const { relevo } = context;
  const bot = await relevo.addBot('telegram');
  await relevo.hosting('outbound-sender')[0].stop();
  await status().toMatchObject({
    stages: { sender: { per_second: null, backlog: null } },
    unknown: ['sender', 'dead_letters'],
    ...withProblems({ kind: 'service_down', service: 'outbound-sender' }),
  });

  broker.stop();
  await bot.say({ user: 1, text: 'hi' }).accepted;
  await status(bot.name).toMatchObject({
    stages: { ingest: { backlog: 1 } },
    ...withProblems({ kind: 'rabbitmq_unreachable', count: 4 }, { kind: 'spool_waiting', count: 1 }),
  });

  redis.stop();
  await status().toMatchObject({
    unknown: ['ingest', 'router', 'sender', 'dead_letters', 'queues'],
    ...withProblems({ kind: 'redis_unreachable' }),
  });
  expect((await read('status')).installation.services).toContainEqual({
    name: 'router',
    status: 'unknown',
    replicas: 0,
  });
  expect(await read('status/history')).toMatchObject({ complete: false });

  postgres.stop();
  await status().toMatchObject(withProblems({ kind: 'postgres_unreachable' }));
});
