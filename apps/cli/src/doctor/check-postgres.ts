import pg from 'pg';
import type { Finding } from '#contracts';
import { CAN_BE_CONFINED, type SchemaMigrations } from '#database';
import { countOf } from '../terminal.js';
import { checkVersion, ok, problem, STEP_TIMEOUT_MS, warning } from './finding.js';

/** What the API may open beside a process's pool. */
const API_CONNECTIONS = 2;

/** The shortest deadlines, such as an autocomplete's, are set on one host and judged on another. */
const CLOCKS_APART_MAX_MS = 500;

interface Server {
  version: string;
  is_standby: boolean;
  is_read_only: boolean;
  can_be_confined: boolean;
  connections: number;
  connections_max: number;
  unsafe: string[];
  clock_ms: number;
}

const SERVER = `
  SELECT split_part(current_setting('server_version'), ' ', 1) AS version, pg_is_in_recovery() AS is_standby,
         current_setting('transaction_read_only')::boolean AS is_read_only, ${CAN_BE_CONFINED} AS can_be_confined,
         (SELECT sum(numbackends)::int FROM pg_stat_database) AS connections,
         current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int AS connections_max,
         ARRAY(SELECT name FROM pg_settings
               WHERE name IN ('fsync', 'synchronous_commit', 'autovacuum') AND setting = 'off') AS unsafe,
         date_part('epoch', clock_timestamp()) * 1000 AS clock_ms`;

export async function connectPostgres(url: string): Promise<pg.Client> {
  const client = new pg.Client({
    connectionString: url,
    application_name: 'relevo doctor',
    connectionTimeoutMillis: STEP_TIMEOUT_MS,
    query_timeout: STEP_TIMEOUT_MS,
  });
  // The query that is running reports a lost connection.
  client.on('error', () => undefined);
  await client.connect();
  return client;
}

/** The schemas that have this table, and whether this user may read it: a service's own role reads only its own. */
export async function schemasWith(client: pg.Client, table: string): Promise<Map<string, boolean>> {
  const { rows } = await client.query<{ schema: string; is_readable: boolean }>(
    `SELECT nspname AS schema, has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') AS is_readable
     FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relname = $1`,
    [table],
  );
  return new Map(rows.map(({ schema, is_readable }) => [schema, is_readable]));
}

async function checkMigrations(client: pg.Client, services: readonly SchemaMigrations[]): Promise<Finding> {
  const schemas = await schemasWith(client, 'migrations');
  const visible = services.filter(({ schema }) => schemas.get(schema) !== false);
  const behind: string[] = [];
  const ahead: string[] = [];
  for (const { schema, migrations } of visible) {
    const { rows } = schemas.has(schema)
      ? await client.query<{ name: string }>(`SELECT name FROM ${schema}.migrations`)
      : { rows: [] };
    const applied = new Set(rows.map(({ name }) => name));
    const known = migrations.map((Migration) => new Migration().name ?? Migration.name);
    if (known.some((name) => !applied.has(name))) behind.push(schema);
    else if (applied.size > known.length) ahead.push(schema);
  }
  const subject = 'migrations';
  if (visible.length === 0)
    return problem(
      subject,
      "this user may read none of Relevo's schemas",
      'Run "relevo migrate --roles" as their owner',
    );
  if (behind.length > 0)
    return problem(subject, `some are missing in ${behind.join(', ')}`, 'Run "relevo migrate"');
  if (ahead.length > 0)
    return warning(subject, `a newer Relevo has migrated ${ahead.join(', ')}`, 'Upgrade this copy of Relevo');
  const others = visible.length < services.length ? '; this user may not read the others' : '';
  return ok(subject, `up to date in ${countOf(visible.length, 'schema')}${others}`);
}

function checkConnections({ connections, connections_max }: Server, poolSize: number): Finding {
  const detail = `${connections} of ${connections_max} in use, and each process may open ${poolSize + API_CONNECTIONS}`;
  return connections + poolSize + API_CONNECTIONS <= connections_max
    ? ok('connections', detail)
    : warning('connections', detail, 'Raise max_connections, or lower RELEVO_DATABASE_CONNECTIONS');
}

/** Postgres read its clock at some moment between the question and the answer. */
function checkClock({ clock_ms }: Server, askedAtMs: number, answeredAtMs: number): Finding {
  const apartMs = Math.max(askedAtMs - clock_ms, clock_ms - answeredAtMs);
  return apartMs <= CLOCKS_APART_MAX_MS
    ? ok('clock', "agrees with this host's")
    : warning(
        'clock',
        `is ${(apartMs / 1000).toFixed(1)} s from this host's`,
        'Synchronise every host by NTP',
      );
}

export async function* checkPostgres(
  url: string,
  services: readonly SchemaMigrations[],
  poolSize = 0,
): AsyncIterable<Finding> {
  const client = await connectPostgres(url);
  try {
    const askedAtMs = Date.now();
    const server = (await client.query<Server>(SERVER)).rows[0] as Server;
    const clock = checkClock(server, askedAtMs, Date.now());
    yield checkVersion('Postgres', server.version, '15');
    if (server.is_read_only) {
      yield server.is_standby
        ? problem('writes', 'this is a standby', 'Point DATABASE_URL at the primary')
        : problem('writes', 'the database is read-only', 'Turn off default_transaction_read_only');
    }
    if (!server.can_be_confined) {
      yield problem(
        'row security',
        "this user has BYPASSRLS and does not own the database, so every request with a tenant's key fails",
        "Make it the database's owner, or use a user without BYPASSRLS",
      );
    }
    yield await checkMigrations(client, services);
    yield checkConnections(server, poolSize);
    yield clock;
    for (const name of server.unsafe) {
      const risk = name === 'autovacuum' ? 'tables grow without end' : 'a crash can lose accepted messages';
      yield warning(name, `is off, so ${risk}`, `Set ${name} = on`);
    }
  } finally {
    void client.end();
  }
}
