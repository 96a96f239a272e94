import { expect, it, onTestFinished } from 'vitest';
import { Database, migrateSchemas, sqlMigration, unprepared } from '#database';
import { asOwner, createDatabase } from '../../../test/support/clean-slate.js';
import { workerServers } from '../../../test/support/worker-servers.js';
import { Stretch } from '../src/stretch.js';

const THINGS = sqlMigration(
  'Things1798156800000',
  `CREATE TABLE app.things (id uuid, replay int, tenant_id text, PRIMARY KEY (id, replay));
   INSERT INTO app.things SELECT md5(n::text)::uuid, 0, 'acme' FROM generate_series(1, 30000) n;
   ANALYZE app.things`,
);

it('is planned as a few rows in the middle of a table whose key has two columns', async () => {
  const url = asOwner(await createDatabase(workerServers().urls.database));
  await migrateSchemas(url, [{ schema: 'app', migrations: [THINGS] }]);
  const database = new Database({ url, connectionsMax: 1 });
  onTestFinished(() => database.close());
  const scans = [];
  const explaining = {
    async run({ text }, values) {
      const [row] = await database.run(unprepared(`EXPLAIN (FORMAT JSON) ${text}`), values);
      scans.push(row['QUERY PLAN'][0].Plan.Plans[0].Plans[0]);
      return [];
    },
  };
  const table = { name: 'app.things', key: ['id', 'replay'] };
  const middle = ['80000000-0000-0000-0000-000000000000', '0'];
  const observed = { run: database.run.bind(database), for: () => explaining };

  await (await Stretch.of(observed, table, 'acme', middle, 100)).delete(() => 'true');
  expect(scans).toMatchObject([{ 'Relation Name': 'things' }]);
  expect(scans[0]['Plan Rows']).toBeLessThan(500);
});
