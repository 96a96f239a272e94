import { randomUUID } from 'node:crypto';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { deriveId } from '#contracts';
import { Database, migrateSchemas, statement, UnstorableError } from '#database';
import { Outbox, outboxMigration, Schedule, scheduleMigrations } from '#outbox';
import { asOwner, createDatabase, query } from '../../../test/support/clean-slate.js';
import { workerServers } from '../../../test/support/worker-servers.js';
import { parcelOf, range } from '../../broker/test/support.js';

const HOUR_MS = 3_600_000;

/** The outbox is never started, so its rows stay to be read. */
const NO_BROKER = { shardOf: () => 0, publisher: { onAvailable: () => undefined } };

let url;

beforeAll(async () => {
  url = asOwner(await createDatabase(workerServers().urls.database));
});

async function createSchedule() {
  const schema = `service_${randomUUID().slice(0, 8)}`;
  await migrateSchemas(url, [
    { schema, migrations: [outboxMigration(schema), ...scheduleMigrations(schema)] },
  ]);
  const database = new Database({ url, connectionsMax: 4 });
  onTestFinished(() => database.close());
  const outbox = new Outbox(database, NO_BROKER, schema);
  const bodiesIn = async (table) =>
    (await database.run(statement(`SELECT parcel FROM ${schema}.${table} ORDER BY position`))).map(
      ({ parcel }) => JSON.parse(parcel).body,
    );
  const schedule = new Schedule(database, outbox);
  return {
    commit: (...effects) => outbox.add([], effects),
    set: (key, atMs, body = key, tenant_id = 'acme') =>
      schedule.set(deriveId(key), atMs, {
        exchange: 'relevo.events',
        parcel: { ...parcelOf(body, deriveId('lane')), tenant_id },
      }),
    schema,
    cancel: (key) => schedule.cancel(deriveId(key)),
    waiting: () => bodiesIn('schedule'),
    released: () => bodiesIn('outbox'),
    startReplica: () => {
      const replica = new Schedule(database, outbox);
      replica.onApplicationBootstrap();
      onTestFinished(() => replica.beforeApplicationShutdown());
    },
  };
}

it('releases what is due by time and then in the order set, once, whichever replica does it', async () => {
  const { commit, set, released, waiting, startReplica } = await createSchedule();
  const nowMs = Date.now();
  const many = range(1200).map(String);
  await commit(set('later', nowMs + HOUR_MS), ...many.map((key) => set(key, nowMs)), set('first', nowMs - 1));
  for (const _ of range(3)) startReplica();
  await expect.poll(released).toEqual(['first', ...many]);
  expect(await waiting()).toEqual(['later']);
});

it("does not keep a tenant waiting behind another's crowd", async () => {
  const { commit, set, released, startReplica } = await createSchedule();
  const nowMs = Date.now();
  const crowd = range(1200).map((index) => set(`${index}`, nowMs - 1000));
  await commit(
    ...crowd,
    set('lone', nowMs, 'lone', 'other'),
    set('later', nowMs + HOUR_MS, 'later', 'another'),
  );
  startReplica();
  await expect.poll(released).toHaveLength(1201);
  expect((await released()).indexOf('lone')).toBeLessThan(500);
});

it('reads no more for a crowd when many more rows wait behind it', async () => {
  const { schema } = await createSchedule();
  const pagesAfterAdding = async (rows, due) => {
    await query(
      url,
      `INSERT INTO ${schema}.schedule (key, due_at, shard, exchange, lane, tenant_id, parcel)
       SELECT gen_random_uuid(), ${due}, 0, 'relevo.events', gen_random_uuid(), 'tenant' || n % 50, '{}'
       FROM generate_series(1, ${rows}) n`,
    );
    const release = `SELECT * FROM ${schema}.release_scheduled(50, 1000000)`;
    const [row] = await query(url, `EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) ${release}`);
    return row['QUERY PLAN'][0].Plan['Shared Hit Blocks'];
  };
  const alone = await pagesAfterAdding(500, 'now()');
  expect(await pagesAfterAdding(10_000, `now() + interval '1 day'`)).toBeLessThan(2 * alone);
});

it('finds what another replica scheduled', async () => {
  const { commit, set, released, startReplica } = await createSchedule();
  startReplica();
  await commit(set('soon', Date.now() + 100));
  await expect.poll(released).toEqual(['soon']);
});

it('keeps the last word on each key, within a batch and across batches', async () => {
  const { commit, set, cancel, waiting } = await createSchedule();
  const laterMs = Date.now() + HOUR_MS;
  await commit(set('a', laterMs), set('b', laterMs), set('c', laterMs), cancel('c'));
  await commit(cancel('a'), set('a', laterMs, 'a again'), cancel('b'));
  expect(await waiting()).toEqual(['a again']);
});

it('schedules nothing of a commit that Postgres refuses a part of', async () => {
  const { commit, set, waiting } = await createSchedule();
  await expect(commit(set('a', Date.now()), set('b', Number.MAX_VALUE))).rejects.toThrow(UnstorableError);
  expect(await waiting()).toEqual([]);
});
