import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Redis } from 'ioredis';
import { expect, it, onTestFinished } from 'vitest';
import { reservePort } from '../../../test/support/ports.js';
import { workerServers } from '../../../test/support/worker-servers.js';
import { startInfrastructure } from '../src/index.js';
import { findPrograms } from '../src/programs/find-programs.js';
import { callsIn, descendantsOf, fakeProgram, occupyPort, temporaryDirectory } from './support/sandbox.js';

const shared = workerServers().urls;
const external = { AMQP_URL: shared.amqp, DATABASE_URL: shared.database, REDIS_URL: shared.redis };

/** Uses the suite's servers, except where `env` unsets a URL. */
async function start(directory, env, options = {}) {
  const infra = await startInfrastructure({
    directory,
    env: { ...process.env, ...external, ...env },
    progress() {},
    ...options,
  });
  onTestFinished(() => infra.stop());
  return infra;
}

it('runs only the server that the environment does not name', async () => {
  const infra = await start(temporaryDirectory(), { REDIS_URL: '' });
  expect(Object.keys(infra.servers)).toEqual(['redis']);
  expect(infra.urls).toEqual({ ...shared, redis: expect.stringContaining(`:${infra.servers.redis.port}`) });
});

it.each(Object.keys(external))('says what is wrong with %s, without its password', async (variable) => {
  const failureWith = (url) =>
    start(temporaryDirectory(), { [variable]: url }).catch((error) => error.message);
  const url = new URL(external[variable]);
  url.password = 'mistyped';
  const refused = await failureWith(url.href);
  url.port = String(await reservePort());
  const unreachable = await failureWith(url.href);
  const malformed = await failureWith('user:mistyped@localhost');

  expect(refused).toMatch(/ACCESS.REFUSED|password authentication failed|WRONGPASS/);
  expect(unreachable).toMatch(new RegExp(`^${variable} .* at ${url.host} .*ECONNREFUSED`));
  expect(malformed).toContain(`${variable} is not a URL`);
  expect(refused + unreachable + malformed).not.toContain('mistyped');
});

it('moves off a remembered port that is busy', async () => {
  const directory = temporaryDirectory();
  const first = await start(directory, { REDIS_URL: '' });
  await first.stop();
  await occupyPort(first.servers.redis.port);
  const lines = [];
  const second = await start(directory, { REDIS_URL: '' }, { progress: (line) => lines.push(line) });
  expect(lines).toContain(
    `Port ${first.servers.redis.port} is busy, so redis moves to ${second.servers.redis.port}`,
  );
});

it('moves off a port that is taken at the last moment', async () => {
  const rival = createServer((socket) => socket.destroy());
  onTestFinished(() => void rival.close());
  let taken;
  const progress = (line) => {
    if (taken || !line.startsWith('Starting')) return;
    taken = Number(line.split(' ').at(-1));
    rival.listen(taken, '127.0.0.1');
  };
  const infra = await start(temporaryDirectory(), { REDIS_URL: '' }, { progress });
  expect(infra.servers.redis.port).not.toBe(taken);
});

it('stops what it started when aborted, and starts afresh over the half-made data', async () => {
  const directory = temporaryDirectory();
  const abort = new AbortController();
  const starting = start(
    directory,
    { AMQP_URL: '', DATABASE_URL: '', REDIS_URL: '' },
    { signal: abort.signal },
  );
  await expect.poll(() => existsSync(join(directory, 'postgres/data/PG_VERSION'))).toBe(true);
  abort.abort(new Error('interrupted'));
  await expect(starting).rejects.toThrow('interrupted');
  expect(descendantsOf(process.pid)).toEqual([]);

  writeFileSync(join(directory, 'postgres/put-back'), 'by the user');
  const lines = [];
  const infra = await start(directory, { DATABASE_URL: '' }, { progress: (line) => lines.push(line) });
  const [, aside] = /Delete (.+), unless/.exec(lines.join('\n'));
  expect(readFileSync(join(aside, 'put-back'), 'utf8')).toBe('by the user');

  await infra.servers.postgres.kill();
  // After a reboot, a stale pid file may name any process at all.
  const pidFile = join(directory, 'postgres/data/postmaster.pid');
  writeFileSync(pidFile, readFileSync(pidFile, 'utf8').replace(/^\d+/, '1'));
  await expect(infra.servers.postgres.start()).resolves.toBeUndefined();
});

it("shows a failed server's log, and stops the others", async () => {
  const directory = temporaryDirectory();
  mkdirSync(join(directory, 'redis'));
  writeFileSync(join(directory, 'redis/appendonly.aof'), 'not a command\n');
  await expect(start(directory, { AMQP_URL: '', REDIS_URL: '' })).rejects.toThrow(
    /exited with status 1 while starting. The end of .*redis.log:[^]*Bad file format/,
  );
  expect(descendantsOf(process.pid)).toEqual([]);
});

it('drives a container through the Docker client', async ({ skip }) => {
  const real = (await findPrograms([{ server: 'redis' }], { env: process.env, progress() {} })).get('redis');
  if (real.kind !== 'native') skip('the whole suite already runs on Docker');
  const bin = temporaryDirectory();
  const script = fileURLToPath(new URL('support/fake-docker.js', import.meta.url));
  fakeProgram(join(bin, 'docker'), `exec "${process.execPath}" "${script}" "$@"`);
  const env = {
    REDIS_URL: '',
    RELEVO_INFRA_SOURCES: 'docker',
    PATH: bin,
    FAKE_DOCKER_HOME: bin,
    FAKE_DOCKER_SERVER: real.path,
  };

  const infra = await start(temporaryDirectory(), env);
  const { redis: server } = infra.servers;
  const client = new Redis(infra.urls.redis).on('error', () => {});
  onTestFinished(() => client.disconnect());
  await client.set('kept', 'yes');
  await server.freeze();
  await server.thaw();
  await server.kill();
  await server.start();
  expect(await client.get('kept')).toBe('yes');
  await infra.stop();

  const calls = callsIn(bin);
  expect(calls.map((call) => call.split(' ')[1]).join(' ')).toBe(
    'info image pull run pause unpause kill rm run unpause stop rm',
  );
  expect(calls[3]).toContain(`--publish 127.0.0.1:${server.port}:6379`);
  expect(calls.join()).not.toContain(new URL(infra.urls.redis).password);
  expect(descendantsOf(process.pid)).toEqual([]);
});
