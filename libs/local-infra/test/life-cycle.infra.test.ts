import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { query, withChannel, withRedis } from '../../../test/support/clean-slate.js';
import { startInfrastructure } from '../src/index.js';
import { isAlive } from '../src/processes/process-table.js';
import { startOwner } from './support/owner.js';
import { createDirectory, descendantsOf } from './support/sandbox.js';

// RabbitMQ takes seconds to boot, so these tests share one history: a first owner stores data and crashes,
// and a second one takes over.
const env = { ...process.env, AMQP_URL: '', DATABASE_URL: '', REDIS_URL: '' };
const isLinux = process.platform === 'linux';
let parent;
let directory;
let first;
let infra;

async function expectStoredData({ amqp, database, redis }) {
  expect(await query(database, 'SELECT word FROM kept')).toEqual([{ word: 'señal' }]);
  expect(await withRedis(redis, (client) => client.get('kept'))).toBe('yes');
  await expect
    .poll(() => withChannel(amqp, (channel) => channel.checkQueue('kept')))
    .toMatchObject({ messageCount: 1 });
}

const serverProcesses = () => descendantsOf(process.pid);
const statesOf = (processes) =>
  processes.filter(isAlive).map(({ pid }) => readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1][0]);

beforeAll(async () => {
  parent = createDirectory();
  directory = join(parent, 'long '.repeat(30), 'dätä');
  const owner = await startOwner({ directory, env });
  try {
    const { urls } = owner;
    await query(urls.database, "CREATE TABLE kept AS SELECT 'señal' AS word");
    await withRedis(urls.redis, (client) => client.set('kept', 'yes'));
    await withChannel(urls.amqp, async (channel) => {
      await channel.assertQueue('kept', { durable: true, arguments: { 'x-queue-type': 'quorum' } });
      channel.sendToQueue('kept', Buffer.from('yes'), { persistent: true });
      await channel.waitForConfirms();
    });
    const refusal = await startInfrastructure({ directory, env, progress() {} }).catch((error) => error);
    const usesDocker = readdirSync(join(directory, 'run')).some((name) => name.endsWith('.container'));
    first = { ...owner, refusal, usesDocker, processes: descendantsOf(owner.pid) };
  } finally {
    await owner.crash();
    infra = await startInfrastructure({ directory, env, progress() {} });
  }
}, 900_000);

afterAll(async () => {
  await infra?.stop();
  rmSync(parent, { recursive: true, force: true });
});

beforeEach(({ skip }) => {
  if (first.usesDocker) skip('a container hides the processes that these tests look at');
});

it('refuses a second owner while the first lives', () => {
  expect(first.refusal.message).toContain(`in use by process ${first.pid}`);
});

it("replaces a crashed owner's servers, with the same ports, passwords and data", async () => {
  expect(first.processes.length).toBeGreaterThan(3);
  expect(first.processes.filter(isAlive)).toEqual([]);
  expect(infra.urls).toEqual(first.urls);
  await expectStoredData(infra.urls);
});

it('runs Postgres durably, in UTF-8, without opening the parent directory', async () => {
  const sql = `SELECT current_setting('fsync') AS fsync, current_setting('max_connections') AS connections,
    current_setting('server_encoding') AS encoding, datcollate FROM pg_database WHERE datname = current_database()`;
  expect(await query(infra.urls.database, sql)).toEqual([
    { fsync: 'on', connections: '200', encoding: 'UTF8', datcollate: 'C' },
  ]);
  expect(statSync(parent).mode & 0o777).toBe(0o700);
});

it('keeps passwords out of command lines, logs and files that others can read', () => {
  const { secrets } = JSON.parse(readFileSync(join(directory, 'infrastructure.json'), 'utf8'));
  const hasSecret = (text) => Object.values(secrets).some((secret) => text.includes(secret));
  const holders = ['.', 'logs', 'run', 'rabbitmq', 'postgres', 'redis']
    .flatMap((folder) => readdirSync(join(directory, folder)).map((name) => join(folder, name)))
    .filter(
      (file) =>
        statSync(join(directory, file)).isFile() && hasSecret(readFileSync(join(directory, file), 'utf8')),
    );
  expect(holders.sort()).toEqual([
    'infrastructure.json',
    'rabbitmq/.erlang.cookie',
    'rabbitmq/rabbitmq.config',
    'redis/redis.conf',
  ]);
  expect(holders.filter((file) => statSync(join(directory, file)).mode & 0o077)).toEqual([]);

  const commandLineOf = ({ pid }) =>
    isLinux
      ? readFileSync(`/proc/${pid}/cmdline`, 'utf8')
      : execFileSync('ps', ['-ww', '-p', pid], { encoding: 'utf8' });
  expect(
    serverProcesses()
      .filter(({ parentPid }) => parentPid === process.pid)
      .map(commandLineOf)
      .filter(hasSecret),
  ).toEqual([]);
});

it.runIf(isLinux)('listens on loopback only, Erlang distribution and epmd included', () => {
  const { ports } = JSON.parse(readFileSync(join(directory, 'infrastructure.json'), 'utf8'));
  const listeners = ['tcp', 'tcp6']
    .flatMap((table) => readFileSync(`/proc/net/${table}`, 'utf8').trim().split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields[3] === '0A')
    .map((fields) => fields[1].split(':'))
    .filter(([, port]) => Object.values(ports).includes(Number.parseInt(port, 16)));
  expect(listeners.length).toBeGreaterThanOrEqual(3);
  const loopback = ['0100007F', '00000000000000000000000001000000'];
  expect(listeners.filter(([address]) => !loopback.includes(address))).toEqual([]);
});

it('runs rabbitmqctl, and has no guest account', async () => {
  const users = await infra.servers.rabbitmq.control(['list_users', '--formatter', 'json']);
  expect(JSON.parse(users).map(({ user }) => user)).toEqual(['relevo']);
});

it.runIf(isLinux)('freezes and thaws every process', async () => {
  const servers = Object.values(infra.servers);
  for (const server of servers) await server.freeze();
  await expect.poll(() => new Set(statesOf(serverProcesses()))).toEqual(new Set('T'));
  for (const server of servers) await server.thaw();
  await expectStoredData(infra.urls);
});

it('comes back from SIGKILL with its data, and reports only the exit that it did not cause', async () => {
  const servers = Object.values(infra.servers);
  const exits = [];
  for (const server of servers) server.onUnexpectedExit((error) => exits.push(error.message));
  const before = serverProcesses();

  await Promise.all([infra.servers.rabbitmq.kill(), infra.servers.postgres.kill()]);
  process.kill(JSON.parse(readFileSync(join(directory, 'run/redis.process'), 'utf8')).process.pid, 'SIGKILL');
  await expect.poll(() => before.filter(isAlive)).toEqual([]);
  await expect.poll(() => exits).toEqual([expect.stringMatching(/was ended by SIGKILL[^]*Ready to accept/)]);

  await Promise.all(servers.map((server) => server.start()));
  await expectStoredData(infra.urls);
});

it('leaves nothing running after stop, even a frozen server, and starts nothing later', async () => {
  const before = serverProcesses();
  await infra.servers.postgres.freeze();
  await infra.stop();
  expect(before.filter(isAlive)).toEqual([]);
  expect(readFileSync(join(directory, 'logs/postgres.log'), 'utf8')).toMatch(
    /database system is shut down\n$/,
  );
  await expect(infra.servers.redis.start()).rejects.toThrow('its infrastructure was stopped');
});
