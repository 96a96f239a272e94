import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Infrastructure, startInfrastructure } from '../../libs/local-infra/src/index.js';
import { findPrograms } from '../../libs/local-infra/src/programs/find-programs.js';
import { postgresNeed } from '../../libs/local-infra/src/servers/postgres.js';
import { exitOnSignals } from './kill-at-exit.js';

/** Installs the programs that are missing. With apt, only one caller at a time can do that. */
export async function installServers() {
  const needs = [
    { server: 'rabbitmq' },
    await postgresNeed(join(tmpdir(), randomUUID())),
    { server: 'redis' },
  ] as const;
  await findPrograms([...needs], { env: process.env, progress: console.error });
}

/** Servers in a temporary folder, for a caller that means to break them or must have them to itself. */
export async function startOwnInfrastructure(env: Record<string, string | undefined> = {}) {
  const directory = await mkdtemp(join(tmpdir(), 'relevo-test-'));
  const removeDirectory = () => {
    process.off('exit', removeAtExit);
    rmSync(directory, { recursive: true, force: true });
  };
  const removeAtExit = () => {
    try {
      removeDirectory();
    } catch {
      // The servers are still writing. A throw would skip the handler that stops them.
    }
  };
  exitOnSignals();
  process.on('exit', removeAtExit);
  try {
    const { urls, servers, ...infrastructure } = await startInfrastructure({
      directory,
      // Tests create and drop things freely, so they never get the servers that the environment names.
      env: { ...process.env, AMQP_URL: undefined, DATABASE_URL: undefined, REDIS_URL: undefined, ...env },
      progress: (line) => console.error(line),
    });
    for (const server of Object.values(servers))
      server.onUnexpectedExit((error) => console.error(error.message));
    return {
      urls,
      servers: servers as Required<Infrastructure['servers']>,
      stop: () => infrastructure.stop().finally(removeDirectory),
    };
  } catch (error) {
    removeDirectory();
    throw error;
  }
}
