import pg from 'pg';
import {
  DataSource,
  type EntityManager,
  type EntitySchema,
  type ObjectLiteral,
  type Repository,
} from 'typeorm';
import { FairSlots } from '#concurrency';
import { createLog } from '#telemetry';
import { spoilsConnection, translateError } from './errors.js';
import { confineTo } from './row-security.js';
import type { Statement } from './statement.js';

const ORM_CONNECTIONS_MAX = 2;

/** The rest of the pool is kept for moving messages. */
const TENANTS_SHARE_OF_POOL = 0.75;
const TENANTS_PATIENCE = { ms: 5000, complaint: 'Postgres: too many requests are waiting for a connection' };

/** All shorter than a lease, so that a frozen peer or a hung connection cannot outlast one. */
const TIMEOUTS = {
  connectionTimeoutMillis: 3000,
  lock_timeout: 3000,
  statement_timeout: 5000,
  idle_in_transaction_session_timeout: 5000,
  query_timeout: 6000,
} satisfies pg.PoolConfig;

const OPTIONS = [
  // Postgres sends rows before it commits, so a client that stops reading them would keep its locks.
  '-c tcp_user_timeout=5000',
  // A function that has locked a lane must then see the jobs that were committed meanwhile.
  '-c default_transaction_isolation=read\\ committed',
  // The driver reads a time in any other style as null.
  '-c datestyle=ISO',
  // Once a table is large, compiling a statement takes longer than running it.
  '-c jit=off',
].join(' ');

/** The driver lets a URL's `options` replace ours, so ours are put in front of those. */
function connectionTo(url: string): pg.PoolConfig {
  const connectionString = url.replace(/[?&]options=/, `$&${OPTIONS.replaceAll(' ', '+')}+`);
  return { connectionString, options: OPTIONS, ...TIMEOUTS };
}

const log = createLog('database');

function ignore(): void {}

export interface DatabaseOptions {
  url: string;
  connectionsMax: number;
  entities?: EntitySchema[];
}

/** Whose rows a caller may reach: one tenant's, or without one, all. */
export interface Reach {
  tenantId: string | undefined;
  /** A message waits for the answer, so it does not queue behind tenants' requests. */
  isForMessage?: boolean;
}

export const EVERY_TENANT: Reach = { tenantId: undefined };

/** The database as a caller of the API may see it. Each call is one transaction. */
export interface Queries {
  run<Row = never>(statement: Statement<Row>, values?: unknown[]): Promise<Row[]>;
  transaction<Result>(work: (manager: EntityManager) => Promise<Result>): Promise<Result>;
  repository<Entity extends ObjectLiteral, Result>(
    entity: EntitySchema<Entity>,
    work: (repository: Repository<Entity>) => Promise<Result>,
  ): Promise<Result>;
}

/** The process's way to Postgres: plain SQL for the hot paths, and TypeORM for the rest. Both connect lazily. */
export class Database implements Queries {
  private readonly pool: pg.Pool;
  private readonly poolSlots: FairSlots<string>;
  private readonly messageSlots: FairSlots<string>;
  private readonly ormSlots = new FairSlots<string>({
    size: ORM_CONNECTIONS_MAX,
    patience: TENANTS_PATIENCE,
  });
  private dataSource: Promise<DataSource> | undefined;

  constructor(private readonly options: DatabaseOptions) {
    this.pool = new pg.Pool({
      ...connectionTo(options.url),
      application_name: 'relevo',
      max: options.connectionsMax,
      idleTimeoutMillis: 60_000,
    });
    const size = Math.max(1, Math.floor(options.connectionsMax * TENANTS_SHARE_OF_POOL));
    this.poolSlots = new FairSlots({ size, patience: TENANTS_PATIENCE });
    this.messageSlots = new FairSlots({
      size: Math.max(1, options.connectionsMax - size),
      patience: TENANTS_PATIENCE,
    });
    this.pool.on('error', (error) => log.debug('an idle connection closed', { error: error.message }));
  }

  /** The way in for every API request. Row-level security guards other tenants' rows, and slots their turn. */
  for({ tenantId, isForMessage }: Reach): Queries {
    if (tenantId === undefined) return this;
    const holder = isForMessage ? `${tenantId} messages` : tenantId;
    const slots = isForMessage ? this.messageSlots : this.poolSlots;
    const transaction: Queries['transaction'] = (work) =>
      this.ormSlots.run(holder, () =>
        this.transaction(async (manager) => {
          await manager.query(confineTo(tenantId));
          return work(manager);
        }),
      );
    return {
      run: (statement, values) => slots.run(tenantId, () => this.runConfined(tenantId, statement, values)),
      transaction,
      repository: (entity, work) => transaction((manager) => work(manager.getRepository(entity))),
    };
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
      // Unlike pg, TypeORM puts such a connection back in its pool, so the whole pool is replaced.
      if (spoilsConnection(error) && this.dataSource === connecting) {
        this.dataSource = undefined;
        void connecting.then((dataSource) => dataSource.destroy()).catch(() => undefined);
      }
      throw translateError(error);
    }
  }

  transaction<Result>(work: (manager: EntityManager) => Promise<Result>): Promise<Result> {
    return this.orm((dataSource) => dataSource.transaction(work));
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

  private async runConfined<Row>(
    tenantId: string,
    { name, text }: Statement<Row>,
    values: unknown[] = [],
  ): Promise<Row[]> {
    let client: pg.PoolClient | undefined;
    try {
      // The query that is running reports a lost connection.
      client = (await this.pool.connect()).on('error', ignore);
      await client.query(`BEGIN; ${confineTo(tenantId)}`);
      const { rows } = await client.query({ name, text, values });
      await client.query('COMMIT');
      client.off('error', ignore).release();
      return rows as Row[];
    } catch (error) {
      // Closed, so that no one inherits a transaction that is still confined.
      client?.release(true);
      throw translateError(error);
    }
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
      extra: connectionTo(this.options.url),
    })
      .initialize()
      .catch((error: unknown) => {
        this.dataSource = undefined;
        throw error;
      });
    return this.dataSource;
  }
}
