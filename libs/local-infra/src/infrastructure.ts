import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { finishAll } from '#concurrency';
import { acquireLock } from './lock.js';
import { stopLeftOvers } from './processes/left-overs.js';
import type { Environment } from './processes/run.js';
import { findPrograms } from './programs/find-programs.js';
import { TITLES, URL_VARIABLES, type Need, type ServerName } from './programs/program.js';
import { checkExternalServer } from './servers/external.js';
import { recordsDirectory, type ManagedServer, type ServerContext } from './servers/managed-server.js';
import { postgresNeed, PostgresServer } from './servers/postgres.js';
import { rabbitmqNeed, RabbitmqServer } from './servers/rabbitmq.js';
import { RedisServer } from './servers/redis.js';
import { State } from './state.js';
import type { Progress } from './waiting.js';

const SERVER_NAMES: ServerName[] = ['rabbitmq', 'postgres', 'redis'];

interface InfrastructureOptions {
  /** Holds the data, the logs and the generated passwords. Created if need be. */
  directory: string;
  /** The URLs of servers that already run, and where to look for programs. */
  env: Environment;
  progress: Progress;
  /** Aborting stops whatever has started, and rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Every server's process runs, and only waiting is left: work that holds the event loop now delays none. */
  onLaunched?: () => void;
}

export interface InfrastructureUrls {
  amqp: string;
  database: string;
  redis: string;
}

export interface Infrastructure {
  urls: InfrastructureUrls;
  /** A server is absent when its URL came from the environment. */
  servers: { rabbitmq?: RabbitmqServer; postgres?: ManagedServer; redis?: ManagedServer };
  stop(): Promise<void>;
}

/** Finds and starts each server that the environment does not name, and resolves when all three answer. */
export async function startInfrastructure(options: InfrastructureOptions): Promise<Infrastructure> {
  const { progress, signal } = options;
  const env: Environment = { PATH: process.env.PATH, ...options.env };
  const directory = resolve(options.directory);
  signal?.throwIfAborted();
  await finishAll(
    SERVER_NAMES.map(async (name) => {
      const url = env[URL_VARIABLES[name]];
      if (!url) return;
      await checkExternalServer(name, url);
      progress(`Using the ${TITLES[name]} that ${URL_VARIABLES[name]} names`);
    }),
  );

  // A lock of its own, so that the caller may hold `lockDirectory` on the same directory.
  const lock = await acquireLock(join(directory, 'infrastructure.lock'));
  let servers: Infrastructure['servers'] = {};
  let stopping: Promise<unknown> | undefined;
  const stop = async (): Promise<void> => {
    stopping ??= finishAll(Object.values(servers).map((server) => server.retire())).finally(() =>
      lock.release(),
    );
    await stopping;
  };

  try {
    mkdirSync(recordsDirectory(directory), { recursive: true, mode: 0o700 });
    await stopLeftOvers(recordsDirectory(directory), env, progress);
    servers = await createServers({ directory, env, progress, state: new State(directory) }, signal);
    void Promise.all(Object.values(servers).map(({ launched }) => launched)).then(options.onLaunched);
    await openTogether(Object.values(servers), signal);
  } catch (error) {
    await stop();
    signal?.throwIfAborted();
    throw error;
  }
  const urlOf = (name: ServerName): string => servers[name]?.url ?? env[URL_VARIABLES[name]] ?? '';
  return {
    urls: { amqp: urlOf('rabbitmq'), database: urlOf('postgres'), redis: urlOf('redis') },
    servers,
    stop,
  };
}

async function createServers(
  context: ServerContext,
  signal?: AbortSignal,
): Promise<Infrastructure['servers']> {
  const { directory, env, progress, state } = context;
  const needs: Need[] = [];
  if (!env.AMQP_URL) needs.push(rabbitmqNeed(directory, state));
  if (!env.DATABASE_URL) needs.push(await postgresNeed(directory));
  if (!env.REDIS_URL) needs.push({ server: 'redis' });

  const servers: Infrastructure['servers'] = {};
  for (const [name, program] of await findPrograms(needs, { env, progress, signal })) {
    if (name === 'rabbitmq') servers.rabbitmq = new RabbitmqServer(name, program, context);
    else if (name === 'postgres') servers.postgres = new PostgresServer(name, program, context);
    else servers.redis = new RedisServer(name, program, context);
  }
  return servers;
}

/** The first failure cuts the other starts short, and is the one reported. */
async function openTogether(servers: ManagedServer[], signal?: AbortSignal): Promise<void> {
  const failure = new AbortController();
  const either = signal ? AbortSignal.any([signal, failure.signal]) : failure.signal;
  await Promise.all(
    servers.map((server) => server.open(either).catch((error: unknown) => failure.abort(error))),
  );
  either.throwIfAborted();
}
