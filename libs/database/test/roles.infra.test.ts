import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { migrateSchemas, setUpRoles, sqlMigration } from '#database';
import { query } from '../../../test/support/clean-slate.js';
import { workerServers } from '../../../test/support/worker-servers.js';

const SCHEMAS = ['one', 'two'];
const FIRST = sqlMigration('First1798156900000', 'SELECT');
const SECOND = sqlMigration('Second1798156900001', 'CREATE TABLE one.later (id serial)');

const asSuperuser = (text: string) => query(workerServers().urls.database, text);
const migrate = (url: string, ...more) =>
  migrateSchemas(url, [
    { schema: 'one', migrations: [FIRST, ...more] },
    { schema: 'two', migrations: [FIRST] },
  ]);

function urlOf(database: string, user: string) {
  const url = new URL(workerServers().urls.database);
  return Object.assign(url, { username: user, password: 'chosen', pathname: database }).href;
}

/** A database as a hosting service gives it: its owner is no superuser. */
async function hosted(attributes = 'CREATEROLE', name = `Hosted-${randomUUID().slice(0, 8)}`) {
  await asSuperuser(`CREATE ROLE "${name}" LOGIN PASSWORD 'chosen' ${attributes}`);
  await asSuperuser(`CREATE DATABASE "${name}" OWNER "${name}"`);
  const url = urlOf(name, name);
  await query(url, `REVOKE CONNECT ON DATABASE "${name}" FROM PUBLIC`);
  await migrate(url);
  return { name, url };
}

it("lets a role use and vacuum a later migration's table, and change no definition", async () => {
  const { url } = await hosted();
  const [one] = await setUpRoles(url, SCHEMAS);
  await migrate(url, SECOND);

  const client = new pg.Client(one.url);
  const warnings = [];
  await client.on('notice', ({ message }) => warnings.push(message)).connect();
  onTestFinished(() => client.end());
  expect((await client.query('INSERT INTO one.later DEFAULT VALUES RETURNING id')).rows).toEqual([{ id: 1 }]);
  await client.query('VACUUM one.later');
  const [{ version }] = await query(url, `SELECT current_setting('server_version_num')::int AS version`);
  expect(warnings).toHaveLength(version >= 170_000 ? 0 : 1);
  for (const text of [
    'DROP TABLE one.later',
    'CREATE TABLE one.more ()',
    'DELETE FROM one.migrations',
    'SELECT FROM two.migrations',
  ])
    await expect(client.query(text), `${text}`).rejects.toMatchObject({ code: '42501' });
});

it("keeps a URL's options, but not the owner's credentials", async () => {
  const { name, url } = await hosted();
  const { host } = new URL(url);
  const [one] = await setUpRoles(
    `postgres://${host}/${name}?user=${name}&sslmode=disable&password=chosen`,
    SCHEMAS,
  );
  expect(one.url).toMatch(new RegExp(`^postgres://${name}_one:\\w{48}@${host}/${name}\\?sslmode=disable$`));
});

it('leads to the same database when the URL names none', async () => {
  const { name, url } = await hosted();
  const [one] = await setUpRoles(url.slice(0, url.lastIndexOf('/')), SCHEMAS);
  expect(await query(one.url!, 'SELECT current_database() AS name')).toEqual([{ name }]);
});

it('takes roles that were made beforehand, for an owner who may make none', async () => {
  const { name, url } = await hosted('');
  await expect(setUpRoles(url, SCHEMAS)).rejects.toThrow(`may not create the role ${name}_one`);
  for (const schema of SCHEMAS) await asSuperuser(`CREATE ROLE "${name}_${schema}" LOGIN PASSWORD 'chosen'`);
  expect((await setUpRoles(url, SCHEMAS)).map((role) => role.url)).toEqual([undefined, undefined]);
  expect(await query(urlOf(name, `${name}_one`), 'SELECT FROM one.migrations')).toHaveLength(1);
});

it.each([
  ['BYPASSRLS', 'bypasses row-level security'],
  ['IN ROLE pg_read_all_data', 'may use the schema one'],
])('refuses a role made with %s, and creates none', async (attributes, complaint) => {
  const { name, url } = await hosted();
  await asSuperuser(`CREATE ROLE "${name}_two" ${attributes}`);
  await expect(setUpRoles(url, SCHEMAS)).rejects.toThrow(`the role ${name}_two ${complaint}`);
  expect(await asSuperuser(`SELECT FROM pg_roles WHERE rolname = '${name}_one'`)).toEqual([]);
});

it("refuses a database's owner when another user owns the schemas", async () => {
  const { name, url } = await hosted();
  const asOther = Object.assign(new URL(workerServers().urls.database), { pathname: name }).href;
  await query(asOther, 'DROP SCHEMA one CASCADE');
  await migrate(asOther);
  await expect(setUpRoles(url, SCHEMAS)).rejects.toThrow('may not grant rights on the schema one');
});

it('refuses a name that Postgres would cut short', async () => {
  const { url } = await hosted('CREATEROLE', randomUUID().padEnd(62, 'x'));
  await expect(setUpRoles(url, SCHEMAS)).rejects.toThrow('is over 63 bytes');
});
