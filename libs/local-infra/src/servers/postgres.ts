import { chmodSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { totalmem } from 'node:os';
import { dirname, join } from 'node:path';
import { directoryIdentity, readIfPresent, writePrivateFile } from '../files.js';
import { LOOPBACK } from '../ports.js';
import { runChild, startChild, type Running } from '../processes/child.js';
import { startContainer } from '../processes/container.js';
import type { LogFile } from '../processes/log-file.js';
import { findProcess } from '../processes/process-table.js';
import type { ContainerProgram, NativeProgram, Need } from '../programs/program.js';
import type { PortName } from '../state.js';
import { firstStartMark, ManagedServer } from './managed-server.js';
import { canReach, choosePostgresAccount, grantAccess, handOver } from './postgres-account.js';
import { withPostgres } from './probes.js';

const USER = 'relevo';
const DATABASE = 'relevo';
const CONTAINER_PORT = 5432;
const CONTAINER_HOME = '/var/lib/postgresql';
const INITDB_OPTIONS = ['--encoding=UTF8', '--locale=C', '--auth=scram-sha-256'];

export async function postgresNeed(directory: string): Promise<Need> {
  const data = join(directory, 'postgres', 'data');
  const account = await choosePostgresAccount(data);
  const isHalfMade = existsSync(firstStartMark(directory, 'postgres'));
  return {
    server: 'postgres',
    dataSeries: isHalfMade ? undefined : readIfPresent(join(data, 'PG_VERSION'))?.trim(),
    canReach: account && ((path) => canReach(account, path)),
  };
}

export class PostgresServer extends ManagedServer {
  protected readonly portNames: PortName[] = ['postgres'];

  get url(): string {
    return this.urlOf(DATABASE);
  }

  protected async launch(log: LogFile, signal?: AbortSignal): Promise<Running> {
    this.removeStalePidFile();
    const { program } = this;
    return program.kind === 'native'
      ? this.launchNative(program, log, signal)
      : this.launchContainer(program, log);
  }

  protected override checkReady(): Promise<void> {
    return withPostgres(this.urlOf('postgres'), async (client) => {
      const { rowCount } = await client.query('SELECT 1 FROM pg_database WHERE datname = $1', [DATABASE]);
      if (rowCount === 0) await client.query(`CREATE DATABASE ${DATABASE}`);
    });
  }

  private get data(): string {
    return join(this.home, 'data');
  }

  private urlOf(database: string): string {
    // Stated, so that a PGSSLMODE meant for another server does not apply.
    return `postgres://${USER}:${this.context.state.secrets.postgres}@${LOOPBACK}:${this.port}/${database}?sslmode=disable`;
  }

  private async launchNative(program: NativeProgram, log: LogFile, signal?: AbortSignal): Promise<Running> {
    const account = await choosePostgresAccount(this.data);
    mkdirSync(this.data, { recursive: true });
    // Postgres insists on this mode, which a copy of the directory may have lost.
    chmodSync(this.data, 0o700);
    if (account) handOver(this.data, account);

    const access = await grantAccess(account, this.home);
    const passwordFile = join(this.home, 'password');
    const data = join(access.path, 'data');
    const common = {
      env: this.environmentFor(program),
      cwd: '/',
      log,
      account,
      descriptors: access.descriptors,
      recordFile: `${this.recordPrefix()}.process`,
    };
    try {
      if (!existsSync(join(this.data, 'PG_VERSION'))) {
        writePrivateFile(passwordFile, this.context.state.secrets.postgres);
        if (account) handOver(passwordFile, account);
        const args = [
          '-D',
          data,
          `--username=${USER}`,
          `--pwfile=${join(access.path, 'password')}`,
          ...INITDB_OPTIONS,
        ];
        await runChild({ ...common, program: join(dirname(program.path), 'initdb'), args }, signal);
      }
      const args = [
        '-D',
        data,
        ...settings({ listen_addresses: LOOPBACK, port: this.port, unix_socket_directories: '' }),
      ];
      // SIGTERM would wait for every client to leave.
      return startChild({ ...common, program: program.path, args, stopSignal: 'SIGINT' });
    } finally {
      rmSync(passwordFile, { force: true });
      access.close();
    }
  }

  private launchContainer(program: ContainerProgram, log: LogFile): Running {
    // The image may run Postgres as a user of its own, who owns only `data`.
    chmodSync(this.home, 0o711);
    return startContainer({
      ...program,
      label: this.name,
      command: ['postgres', ...settings({})],
      variables: {
        PGDATA: `${CONTAINER_HOME}/relevo/data`,
        POSTGRES_USER: USER,
        POSTGRES_PASSWORD: this.context.state.secrets.postgres,
        POSTGRES_INITDB_ARGS: INITDB_OPTIONS.join(' '),
      },
      port: { host: this.port, container: CONTAINER_PORT },
      mount: { host: this.home, container: `${CONTAINER_HOME}/relevo` },
      runOptions: ['--shm-size', '256m'],
      log,
      recordPrefix: this.recordPrefix(),
    });
  }

  /** Postgres takes any process with the recorded pid for itself, even a zombie or a stranger after a reboot. */
  private removeStalePidFile(): void {
    const file = join(this.data, 'postmaster.pid');
    if (!existsSync(file)) return;
    const pid = Number.parseInt(readIfPresent(file) ?? '', 10);
    const isPostgres = pid > 0 && /^post(gres|master)/.test(findProcess(pid)?.name ?? '');
    if (!isPostgres || !this.mayWorkInData(pid)) rmSync(file, { force: true });
  }

  private mayWorkInData(pid: number): boolean {
    try {
      return directoryIdentity(`/proc/${pid}/cwd`) === directoryIdentity(this.data);
    } catch {
      return true;
    }
  }
}

function settings(particular: Record<string, string | number>): string[] {
  const memoryMb = Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20;
  const all = {
    max_connections: 200,
    // A modest share: the machine also runs the broker, the services and the user's editor.
    shared_buffers: `${Math.round(Math.min(512, Math.max(128, memoryMb / 16)))}MB`,
    // A young server has no WAL file to use again, and every commit would wait while a new one is filled with zeros.
    wal_init_zero: 'off',
    timezone: 'UTC',
    ...particular,
  };
  return Object.entries(all).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
}
