import { expect, it, onTestFinished } from 'vitest';
import { UnavailableError } from '#concurrency';
import { Database, statement, TooSlowError, UnstorableError } from '#database';
import { range } from '../../../test/support/bots.js';
import { createDatabase, query } from '../../../test/support/clean-slate.js';
import { latch } from '../../../test/support/latch.js';
import { startSilencer } from '../../../test/support/silencer.js';
import { until } from '../../../test/support/until.js';
import { workerServers } from '../../../test/support/worker-servers.js';

const LOCKS =
  "SELECT granted FROM pg_locks WHERE locktype = 'advisory' AND objid = 7001 ORDER BY granted DESC";

function connect(url, connectionsMax = 2) {
  const database = new Database({ url, connectionsMax });
  onTestFinished(() => database.close());
  return database;
}

// Other systems have no TCP_USER_TIMEOUT.
it.runIf(process.platform === 'linux')(
  'leaves no lock with a client that stops reading a large answer',
  async () => {
    const url = await createDatabase(workerServers().urls.database);
    const silencer = await startSilencer(url);
    const large = "SELECT pg_advisory_xact_lock(7001), repeat('x', 10000) FROM generate_series(1, 1000000)";
    const frozen = connect(silencer.url)
      .run(statement(large))
      .catch((error) => error);
    onTestFinished(() => silencer.stop());
    await until('the lock is held', async () => (await query(url, LOCKS)).length > 0, { intervalMs: 1 });
    silencer.silence();

    await expect.poll(() => query(url, LOCKS), { timeout: 30_000 }).toEqual([]);
    expect(await frozen).toBeInstanceOf(UnavailableError);
  },
);

it.each([
  ['', '4MB'],
  ['options=-c%20work_mem%3D5MB', '5MB'],
  ['options=-c+work_mem=5MB&application_name=bot', '5MB'],
  ['options=-c work_mem=5MB', '5MB'],
])('reads what is committed, whatever the default, with "%s" in its URL', async (search, memory) => {
  const url = await createDatabase(workerServers().urls.database);
  const name = new URL(url).pathname.slice(1);
  await query(url, `ALTER DATABASE ${name} SET default_transaction_isolation = 'repeatable read'`);
  const database = connect(`${url}&${search}`);
  const show = `SELECT current_setting('transaction_isolation') AS isolation, current_setting('work_mem') AS memory`;
  const expected = [{ isolation: 'read committed', memory }];
  expect(await database.run(statement(show))).toEqual(expected);
  expect(await database.transaction((manager) => manager.query(show))).toEqual(expected);
});

it('tells a statement that was cancelled from other failures', async () => {
  const database = connect(workerServers().urls.database);
  const failureOf = (text) => database.run(statement(text)).catch((error) => error);
  expect(await failureOf('SELECT pg_cancel_backend(pg_backend_pid()), pg_sleep(1)')).toBeInstanceOf(
    TooSlowError,
  );
  expect(await failureOf('SELECT FROM missing')).not.toBeInstanceOf(TooSlowError);
});

it('suggests a migration for a missing table, column or function, and not for other mistakes', async () => {
  const database = connect(workerServers().urls.database);
  const complaintOf = (text) => database.run(statement(text)).catch((error) => error.message);
  for (const text of ['SELECT FROM missing', 'SELECT missing FROM pg_class', 'SELECT missing()'])
    expect(await complaintOf(text)).toMatch(/does not exist; run "relevo migrate"$/);
  expect(await complaintOf('SELECT (')).toBe('Postgres: syntax error at end of input');
});

it('takes two writes to one row for a refusal, so that their batch is split and not repeated for ever', async () => {
  const url = await createDatabase(workerServers().urls.database);
  await query(url, 'CREATE TABLE things (id int PRIMARY KEY)');
  const twice = statement('INSERT INTO things VALUES (1), (1) ON CONFLICT (id) DO UPDATE SET id = 1');
  await expect(connect(url).run(twice)).rejects.toBeInstanceOf(UnstorableError);
});

it.each<[string, (database: Database, text: string) => Promise<unknown>]>([
  ['a statement', (database, text) => database.run(statement(text))],
  ["a tenant's statement", (database, text) => database.for({ tenantId: 'acme' }).run(statement(text))],
  ['a transaction', (database, text) => database.transaction((manager) => manager.query(text))],
])('leaves a connection that takes no more writes, as after a failover: %s', async (_way, run) => {
  const database = connect(workerServers().urls.database);
  const write = 'CREATE TEMPORARY TABLE things (id int)';
  await run(database, 'SET default_transaction_read_only = on');
  await expect(run(database, write)).rejects.toThrow('read-only transaction');
  await expect(run(database, write)).resolves.toBeDefined();
});

it("keeps connections for other tenants and for the pipeline while one tenant's requests hang", async () => {
  const url = await createDatabase(workerServers().urls.database);
  const [database, locker] = [connect(url, 4), connect(url)];
  const { opened: released, open: release } = latch();
  const holding = locker.transaction(async (manager) => {
    await manager.query('SELECT pg_advisory_xact_lock(7001)');
    await released;
  });
  await until('the lock is held', async () => (await query(url, LOCKS)).length > 0);

  const HANG = statement('SELECT pg_advisory_xact_lock_shared(7001)');
  const greedy = database.for({ tenantId: 'greedy' });
  let ended = 0;
  const requests = range(10)
    .flatMap(() => [greedy.run(HANG), greedy.transaction((manager) => manager.query(HANG.text))])
    .map((request) => request.catch(() => undefined).finally(() => (ended += 1)));

  const ONE = statement('SELECT 1 AS one');
  for (const queries of [database, database.for({ tenantId: 'quiet' })]) {
    expect(await queries.run(ONE)).toEqual([{ one: 1 }]);
    expect(await queries.transaction((manager) => manager.query(ONE.text))).toEqual([{ one: 1 }]);
  }
  // This takes the last of the tenants' connections.
  requests.push(database.for({ tenantId: 'second' }).run(HANG));
  expect(await database.for({ tenantId: 'quiet', isForMessage: true }).run(ONE)).toEqual([{ one: 1 }]);
  expect(ended).toBe(0);
  release();
  await Promise.all([holding, ...requests]);
});
