import { createHash, createHmac, pbkdf2Sync, randomBytes } from 'node:crypto';
import pg from 'pg';
import { isRefused } from './errors.js';
import { whileMigrating } from './migrate.js';

/** Postgres cuts a longer name short, which could make two roles one. */
const NAME_BYTES_MAX = 63;
const MAINTAIN_SINCE_VERSION = 170_000;
const SCRAM_ITERATIONS = 4096;

export interface SchemaRole {
  schema: string;
  role: string;
  /** With its password, which is known only when the role is made. */
  url?: string;
}

/** What Postgres stores for a password (RFC 5803). Sent in its place, so that no statement log has the password. */
function verifierOf(password: string): string {
  const salt = randomBytes(16);
  const salted = pbkdf2Sync(password, salt, SCRAM_ITERATIONS, 32, 'sha256');
  const keyFor = (side: string): Buffer => createHmac('sha256', salted).update(`${side} Key`).digest();
  const storedKey = createHash('sha256').update(keyFor('Client')).digest('base64');
  return `SCRAM-SHA-256$${SCRAM_ITERATIONS}:${salt.toString('base64')}$${storedKey}:${keyFor('Server').toString('base64')}`;
}

/** Not through `URL`, which refuses the empty host of a socket's address. */
function urlAs(ownerUrl: string, database: string, role: string, password: string): string {
  const [, scheme, host, query = ''] = /^(\w+:\/\/)(?:[^/?]*@)?([^/?]*)[^?]*\??(.*)$/s.exec(ownerUrl) ?? [];
  const options = query
    .split('&')
    .filter((pair) => !/^((user|password)=|$)/.test(pair))
    .join('&');
  // The database is named, since it would otherwise be the one that is called like the user.
  return `${scheme}${encodeURIComponent(role)}:${password}@${host}/${encodeURI(database)}${options && `?${options}`}`;
}

/** The role owns nothing, so it can neither drop a policy nor rewrite the audit log. */
function grantsOf({ schema, role }: SchemaRole, database: string, serverVersion: number): string {
  const grantee = pg.escapeIdentifier(role);
  // Services vacuum their queues. An older server leaves that to autovacuum.
  const maintain = serverVersion >= MAINTAIN_SINCE_VERSION ? ', MAINTAIN' : '';
  const rights = {
    TABLES: `SELECT, INSERT, UPDATE, DELETE${maintain}`,
    SEQUENCES: 'USAGE',
    FUNCTIONS: 'EXECUTE',
  };
  return [
    `GRANT CONNECT ON DATABASE ${pg.escapeIdentifier(database)} TO ${grantee}`,
    `GRANT USAGE ON SCHEMA ${schema} TO ${grantee}`,
    ...Object.entries(rights).flatMap(([objects, right]) => [
      `GRANT ${right} ON ALL ${objects} IN SCHEMA ${schema} TO ${grantee}`,
      `ALTER DEFAULT PRIVILEGES IN SCHEMA ${schema} GRANT ${right} ON ${objects} TO ${grantee}`,
    ]),
    `REVOKE INSERT, UPDATE, DELETE ON ${schema}.migrations FROM ${grantee}`,
  ].join(';\n');
}

/** Returns its password. */
async function createRole(client: pg.Client, role: string): Promise<string> {
  const password = randomBytes(24).toString('hex');
  try {
    await client.query(`CREATE ROLE ${pg.escapeIdentifier(role)} LOGIN PASSWORD '${verifierOf(password)}'`);
    return password;
  } catch (error) {
    if (!isRefused(error)) throw error;
    throw new Error(
      `this user may not create the role ${role}; give it CREATEROLE, or create the role first`,
      {
        cause: error,
      },
    );
  }
}

/** A user that may not grant a right gets only a warning. */
async function requireGranted(client: pg.Client, { schema, role }: SchemaRole): Promise<void> {
  const { rowCount } = await client.query(`SELECT WHERE has_schema_privilege($1, $2, 'USAGE')`, [
    role,
    schema,
  ]);
  if (rowCount === 0)
    throw new Error(`this user may not grant rights on the schema ${schema}; use the one that owns it`);
}

/** A role that was there before may have rights that would defeat the purpose. */
async function requireConfined(client: pg.Client, own: SchemaRole, schemas: string[]): Promise<void> {
  const { rows } = await client.query<{ excess: string }>(
    `SELECT 'bypasses row-level security' AS excess FROM pg_roles WHERE rolname = $1 AND (rolsuper OR rolbypassrls)
     UNION ALL
     SELECT 'may use the schema ' || other FROM unnest($2::text[]) other WHERE has_schema_privilege($1, other, 'USAGE')`,
    [own.role, schemas.filter((schema) => schema !== own.schema)],
  );
  if (rows[0]) throw new Error(`the role ${own.role} ${rows[0].excess}; take that right from it`);
}

/**
 * Gives each migrated schema a role with rights to its rows alone, those of later migrations' tables too. All or
 * nothing. Roles belong to the whole server, so their names start with the database's.
 */
export function setUpRoles(url: string, schemas: string[]): Promise<SchemaRole[]> {
  return whileMigrating(url, async (client) => {
    const { rows } = await client.query<{ database: string; version: number }>(
      `SELECT current_database() AS database, current_setting('server_version_num')::int AS version`,
    );
    const { database = '', version = 0 } = rows[0] ?? {};
    const roles = schemas.map((schema): SchemaRole => ({ schema, role: `${database}_${schema}` }));
    await client.query('BEGIN');
    for (const each of roles) {
      const { role } = each;
      if (Buffer.byteLength(role) > NAME_BYTES_MAX)
        throw new Error(`the role name ${role} is over ${NAME_BYTES_MAX} bytes; shorten the database's name`);
      const { rowCount } = await client.query('SELECT FROM pg_roles WHERE rolname = $1', [role]);
      if (rowCount === 0) each.url = urlAs(url, database, role, await createRole(client, role));
      await client.query(grantsOf(each, database, version));
      await requireGranted(client, each);
      await requireConfined(client, each, schemas);
    }
    await client.query('COMMIT');
    return roles;
  });
}
