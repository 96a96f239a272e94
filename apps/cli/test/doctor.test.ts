import { randomBytes } from 'node:crypto';
import { expect, it, onTestFinished, vi } from 'vitest';
import { checkApi } from '../src/doctor/check-api.js';
import { checkSettings } from '../src/doctor/check-settings.js';
import { checkVersion, examine, ok } from '../src/doctor/finding.js';
import { runCli } from './support/run-cli.js';
import { startStubApi } from './support/stub-api.js';

const SOUND = {
  AMQP_URL: 'amqp://broker.example',
  DATABASE_URL: 'postgres://db.example/relevo',
  REDIS_URL: 'redis://cache.example',
  RELEVO_MASTER_KEY: randomBytes(32).toString('base64'),
  RELEVO_ADMIN_TOKEN: randomBytes(32).toString('hex'),
  RELEVO_PUBLIC_URL: 'https://relevo.example',
};

it.each([
  [{}, 'ok', 'environment'],
  [{ AMQP_URL: 'http://user:hunter2hunter2@broker.example' }, 'problem', 'AMQP_URL'],
  [{ RELEVO_MASTER_KEY: 'hunter2hunter2' }, 'problem', 'RELEVO_MASTER_KEY'],
  [{ RELEVO_SHARD: '2' }, 'problem', 'RELEVO_SHARD'],
  [{ RELEVO_ADMIN_TOKEN: 'hunter2hunter2' }, 'warning', 'RELEVO_ADMIN_TOKEN'],
  [{ RELEVO_PUBLIC_URL: 'https://relevo.example:3000' }, 'warning', 'RELEVO_PUBLIC_URL'],
  [{ RELEVO_KEEP_FINISHED: '2d' }, 'warning', 'RELEVO_KEEP_FINISHED'],
  [{ RELEVO_EGRESS_ALLOW: '10.0.0.0/8, 0.0.0.0/0' }, 'warning', 'RELEVO_EGRESS_ALLOW'],
])('judges the settings %j', (changes, status, subject) => {
  const findings = checkSettings({ place: 'service', environment: { ...SOUND, ...changes } });
  expect(findings).toMatchObject([{ status, subject }]);
  expect(JSON.stringify(findings)).not.toContain('hunter2');
});

it.each([
  ['3.9.29', 'problem'],
  ['3.10', 'ok'],
  ['4.2.1', 'ok'],
])('compares version %s by its numbers', (version, status) => {
  expect(checkVersion('RabbitMQ', version, '3.10').status).toBe(status);
});

it('gives up on a server that stops answering, and keeps what it had found', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const examining = examine('REDIS_URL', SOUND.REDIS_URL, async function* () {
    yield ok('version', '7');
    await new Promise(() => {});
  });
  await vi.runAllTimersAsync();
  expect(await examining).toMatchObject([
    { status: 'ok' },
    { status: 'problem', fix: expect.stringContaining('firewall') },
  ]);
});

it('hides a password that a server quotes back', async () => {
  const findings = await examine('REDIS_URL', 'redis://:p%40ss+word-of-mine@cache.example', () => {
    throw new Error("unknown command 'AUTH p@ss+word-of-mine'");
  });
  expect(findings[0].detail).toBe("unknown command 'AUTH [redacted]'");
});

it('names a fix for each server that is not there', async () => {
  const { url, stop } = await startStubApi(() => undefined);
  await stop();
  const { host } = new URL(url);
  const servers = {
    DATABASE_URL: `postgres://${host}/relevo`,
    AMQP_URL: `amqp://${host}`,
    REDIS_URL: `redis://${host}`,
  };
  const { code, stdout } = await runCli(['doctor'], { env: { ...SOUND, ...servers, RELEVO_URL: url } });
  expect(code).toBe(1);
  for (const name of Object.keys(servers))
    expect(stdout).toContain(`Fix: Start the server, or correct the host and port in ${name}`);
  expect(stdout).toMatch(/nothing is listening there.*\n.*Fix: Start tenant-config/);
  expect(stdout).toContain('4 problems, 0 warnings');
});

it('fails on a warning only with --strict', async () => {
  const { url } = await startStubApi(({ path }) => {
    const unset = { key_name: null, expires_at: null, public_url: null, jaeger_url: null };
    if (path === '/v1/session')
      return [200, { tenant_id: null, scopes: [], has_playground: false, ...unset }];
    return path === '/v1/bots' ? [200, { data: [], next_cursor: null }] : [403, {}];
  });
  const env = { RELEVO_URL: url, RELEVO_TOKEN: 'token' };
  expect(await runCli(['doctor'], { env })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 warning'),
  });
  expect((await runCli(['doctor', '--strict'], { env })).code).toBe(1);
});

it.each([
  [503, 'Mend the other problems first'],
  [429, 'Wait a minute'],
])('does not advise starting a service that answers %i', async (status, fix) => {
  const unset = { key_name: null, expires_at: null, public_url: null, jaeger_url: null };
  const session = { tenant_id: null, scopes: [], has_playground: false, ...unset };
  const findingsIfRefused = async (refused: string) => {
    const { url } = await startStubApi(({ path }) => {
      if (path.startsWith(refused)) return [status, {}];
      return path === '/v1/session' ? [200, session] : [403, {}];
    });
    const environment = { RELEVO_URL: url, RELEVO_TOKEN: 'token' };
    const { findings } = await checkApi({ place: 'service', environment }, {});
    return findings.filter((finding) => finding.status !== 'ok');
  };
  const advice = { status: 'problem', fix: expect.stringContaining(fix) };
  expect(await findingsIfRefused('/v1/session')).toMatchObject([{ subject: 'address', ...advice }]);
  expect(await findingsIfRefused('/v1/events')).toMatchObject([{ subject: 'router', ...advice }]);
});
