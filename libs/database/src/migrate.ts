import pg from 'pg';
import { DataSource, type MigrationInterface, type QueryRunner } from 'typeorm';
import { secureSchema } from './row-security.js';

export type Migration = new () => MigrationInterface;

export interface SchemaMigrations {
  schema: string;
  migrations: Migration[];
}

const MIGRATION_LOCK = 'relevo migrate';

/** A change that waits for a table, as behind a backup, makes every running service wait behind it. */
const TABLE_LOCK_TIMEOUT_MS = 2000;

/** TypeORM orders migrations by the Unix milliseconds that end their names. */
export function sqlMigration(name: string, sql: string): Migration {
  return class implements MigrationInterface {
    readonly name = name;

    async up(runner: QueryRunner): Promise<void> {
      await runner.query(sql);
    }

    down(): Promise<void> {
      return Promise.reject(new Error('Migrations only go forward; restore a backup to go back.'));
    }
  };
}

async function migrateSchema(url: string, { schema, migrations }: SchemaMigrations): Promise<string[]> {
  const dataSource = await new DataSource({
    type: 'postgres',
    driver: pg,
    url,
    schema,
    migrations,
    installExtensions: false,
    extra: { lock_timeout: TABLE_LOCK_TIMEOUT_MS },
  }).initialize();
  try {
    await dataSource.query(`CREATE SCHEMA IF NOT EXISTS ${schema}`);
    const applied = await dataSource.runMigrations({ transaction: 'all' });
    for (const sql of secureSchema(schema)) await dataSource.query(sql);
    return applied.map(({ name }) => `${schema}: ${name}`);
  } finally {
    await dataSource.destroy();
  }
}

/** A second caller waits for the first. A transaction that `work` leaves open is rolled back. */
export async function whileMigrating<Result>(
  url: string,
  work: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  const lockHolder = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  // The query that is running reports a lost connection.
  lockHolder.on('error', () => undefined);
  await lockHolder.connect();
  try {
    await lockHolder.query('SELECT pg_advisory_lock(hashtext($1))', [MIGRATION_LOCK]);
    return await work(lockHolder);
  } finally {
    await lockHolder.end();
  }
}

/** Brings each schema up to date and returns what it applied. */
export function migrateSchemas(url: string, schemas: SchemaMigrations[]): Promise<string[]> {
  return whileMigrating(url, async () => {
    const applied: string[] = [];
    for (const schema of schemas) applied.push(...(await migrateSchema(url, schema)));
    return applied;
  });
}
