import { expect, it, onTestFinished } from 'vitest';
import { Retention } from '#database';
import { expiringLaneTables } from '#lanes';
import { createLanes, HOUR_MS, newJob, range } from './support.js';

it('knows a job for as long as it waits, and forgets those that have ended, however many wait before them', async () => {
  const { schema, sql, database, store, claim, finishing } = await createLanes();
  const waiting = range(7).map((index) => newJob('held', `held ${index}`, { gate: 'closed' }));
  await store.enqueue([...waiting, newJob('idle', 'ended'), newJob('busy', 'ended too')]);
  await store.settle((await claim(2)).map((job) => finishing(job)));
  for (const [table, column] of [
    ['inbox', 'accepted_at'],
    ['lanes', 'enqueued_at'],
    ['jobs', 'enqueued_at'],
  ])
    await sql(`UPDATE ${schema}.${table} SET ${column} = ${column} - interval '2 hours'`);
  const recent = newJob('busy', 'recent');
  await store.enqueue([recent]);

  const tables = expiringLaneTables(schema).map((table) => ({ ...table, rowsPerStep: 3 }));
  const retention = new Retention(database, tables, HOUR_MS);
  onTestFinished(() => retention.beforeApplicationShutdown());
  retention.onApplicationBootstrap();
  const known = async () =>
    (await sql(`SELECT id FROM ${schema}.inbox ORDER BY accepted_at`)).map(({ id }) => id);
  await expect.poll(known).toEqual([...waiting, recent].map(({ id }) => id));
});
