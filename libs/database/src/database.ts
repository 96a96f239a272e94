import pg from 'pg';
import { DataSource, type EntitySchema, type ObjectLiteral, type Repository } from 'typeorm';
import { messageOf } from '#concurrency';
import { createLog } from '#telemetry';
import { translateError } from './errors.js';
import type { Statement } from './statement.js';

const ORM_CONNECTIONS_MAX = 2;

/** What pg says when `query_timeout` passes. */
const READ_TIMEOUT = 'Query read timeout';

/** All shorter than a lease, so that a frozen peer or a hung connection cannot outlast one. */
const TIMEOUTS = {
  connectionTimeoutMillis: 3000,
  lock_timeout: 3000,
  statement_timeout: 5000,
  idle_in_transaction_session_timeout: 5000,
  query_timeout: 6000,
  // Postgres sends rows before it commits, so a client that stops reading them would keep its locks.
  options: '-c tcp_user_timeout=5000',
} satisfies pg.PoolConfig;

const log = createLog('database');

export interface DatabaseOptions {
  url: string;
  connectionsMax: number;
  entities?: EntitySchema[];
}

/** The process's way to Postgres: plain SQL for the hot paths, and TypeORM for the rest. Both connect lazily. */
export class Database {
  private readonly pool: pg.Pool;
  private dataSource: Promise<DataSource> | undefined;

  constructor(private readonly options: DatabaseOptions) {
    this.pool = new pg.Pool({
      connectionString: options.url,
      application_name: 'relevo',
      max: options.connectionsMax,
      idleTimeoutMillis: 60_000,
      ...TIMEOUTS,
    });
    this.pool.on('error', (error) => log.debug('an idle connection closed', { error: error.message }));
  }

  /** Runs one statement as its own transaction. Throws `UnstorableError` or `UnavailableError`. */
  async run<Row = never>(statement: Statement<Row>, values: unknown[] = []): Promise<Row[]> {
    try {
      const { rows } = await this.pool.query({ name: statement.name, text: statement.text, values });
      return rows as Row[];
    } catch (error) {
      throw translateError(error);
    }
  }

  async orm<Result>(work: (dataSource: DataSource) => Promise<Result>): Promise<Result> {
    const connecting = this.connectOrm();
    try {
      return await work(await connecting);
    } catch (error) {
      // TypeORM puts a connection that has hung back in its pool, so the whole pool is replaced.
      if (messageOf(error).includes(READ_TIMEOUT) && this.dataSource === connecting) {
        this.dataSource = undefined;
        void connecting.then((dataSource) => dataSource.destroy()).catch(() => undefined);
      }
      throw translateError(error);
    }
  }

  repository<Entity extends ObjectLiteral, Result>(
    entity: EntitySchema<Entity>,
    work: (repository: Repository<Entity>) => Promise<Result>,
  ): Promise<Result> {
    return this.orm((dataSource) => work(dataSource.getRepository(entity)));
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.pool.end(), this.dataSource?.then((dataSource) => dataSource.destroy())]);
  }

  private connectOrm(): Promise<DataSource> {
    this.dataSource ??= new DataSource({
      type: 'postgres',
      driver: pg,
      url: this.options.url,
      applicationName: 'relevo',
      entities: this.options.entities,
      installExtensions: false,
      poolSize: ORM_CONNECTIONS_MAX,
      poolErrorHandler: (error: Error) => log.debug('a connection closed', { error: error.message }),
      extra: TIMEOUTS,
    })
      .initialize()
      .catch((error: unknown) => {
        this.dataSource = undefined;
        throw error;
      });
    return this.dataSource;
  }
}
