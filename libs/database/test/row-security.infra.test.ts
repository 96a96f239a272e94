import { randomUUID } from 'node:crypto';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Database, EVERY_TENANT, migrateSchemas, sqlMigration, statement } from '#database';
import { createDatabase, query } from '../../../test/support/clean-slate.js';
import { workerServers } from '../../../test/support/worker-servers.js';

const NOTES = sqlMigration(
  'Notes1798156800000',
  `CREATE TABLE app.notes (id int GENERATED ALWAYS AS IDENTITY, tenant_id text, body text);
   INSERT INTO app.notes (tenant_id, body) VALUES ('acme', 'ours'), ('globex', 'theirs'), (NULL, 'the operator''s')`,
);
const READ = statement<{ body: string }>('SELECT body FROM app.notes ORDER BY id');
const ACME = { tenantId: 'acme' };

/** Hosting services give out all three kinds of user. */
const USERS = {
  'a superuser': undefined,
  'the owner of a database, who bypasses policies': { attributes: 'BYPASSRLS', isOwner: true },
  'a plain user, who owns only the schema': { attributes: '', isOwner: false },
};

async function connectAs(user) {
  const url = new URL(await createDatabase(workerServers().urls.database));
  if (user) {
    const [name, database] = [`user_${randomUUID().slice(0, 8)}`, url.pathname.slice(1)];
    await query(url.href, `CREATE ROLE ${name} LOGIN PASSWORD '${name}' ${user.attributes}`);
    await query(
      url.href,
      user.isOwner
        ? `ALTER DATABASE ${database} OWNER TO ${name}`
        : `GRANT CREATE ON DATABASE ${database} TO ${name}`,
    );
    Object.assign(url, { username: name, password: name });
  }
  await migrateSchemas(url.href, [{ schema: 'app', migrations: [NOTES] }]);
  // One connection, so that each statement meets whatever the last one left on it.
  const database = new Database({ url: url.href, connectionsMax: 1 });
  onTestFinished(() => database.close());
  return database;
}

const bodiesOf = (rows) => rows.map(({ body }) => body);

describe.each(Object.entries(USERS))('as %s', (_name, user) => {
  it('shows a tenant its own rows alone, whatever the query forgets', async () => {
    const database = await connectAs(user);
    expect(bodiesOf(await database.for(ACME).run(READ))).toEqual(['ours']);
    expect(bodiesOf(await database.for(ACME).transaction((manager) => manager.query(READ.text)))).toEqual([
      'ours',
    ]);
    expect(await database.for({ tenantId: "x' OR true --" }).run(READ)).toEqual([]);

    expect(await database.for(EVERY_TENANT).run(READ)).toHaveLength(3);
    expect(await database.transaction((manager) => manager.query(READ.text))).toHaveLength(3);
  });

  it('does not lead the planner to expect few rows', async () => {
    const database = await connectAs(user);
    await database.run(
      statement(`INSERT INTO app.notes (tenant_id) SELECT 'acme' FROM generate_series(1, 1000)`),
    );
    await database.run(statement('ANALYZE app.notes'));
    for (const reach of [ACME, EVERY_TENANT]) {
      const [row] = await database.for(reach).run(statement('EXPLAIN (FORMAT JSON) SELECT FROM app.notes'));
      expect(row['QUERY PLAN'][0].Plan['Plan Rows']).toBeGreaterThan(900);
    }
  });

  it("lets a tenant change no other's rows, and give away none of its own", async () => {
    const database = await connectAs(user);
    const run = (text) => database.for(ACME).run(statement(text));
    for (const text of [
      "INSERT INTO app.notes (tenant_id) VALUES ('globex')",
      "UPDATE app.notes SET tenant_id = 'globex'",
    ])
      await expect(run(text)).rejects.toThrow('row-level security');
    await run('DELETE FROM app.notes');
    await run("INSERT INTO app.notes (tenant_id, body) VALUES ('acme', 'new')");

    expect(bodiesOf(await database.run(READ))).toEqual(['theirs', "the operator's", 'new']);
  });
});
