import { randomUUID } from 'node:crypto';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { deriveId } from '#contracts';
import { Database, migrateSchemas, statement, UnstorableError } from '#database';
import { Outbox, outboxMigration, Schedule, scheduleMigration } from '#outbox';
import { createDatabase } from '../../../test/support/clean-slate.js';
import { workerServers } from '../../../test/support/worker-servers.js';
import { parcelOf, range } from '../../broker/test/support.js';

const HOUR_MS = 3_600_000;

/** The outbox is never started, so its rows stay to be read. */
const NO_BROKER = { shardOf: () => 0, publisher: { onAvailable: () => undefined } };

let url;

beforeAll(async () => {
  url = await createDatabase(workerServers().urls.database);
});

async function createSchedule() {
  const schema = `service_${randomUUID().slice(0, 8)}`;
  await migrateSchemas(url, [{ schema, migrations: [outboxMigration(schema), scheduleMigration(schema)] }]);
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
