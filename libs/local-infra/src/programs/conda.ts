import { chmodSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../errors.js';
import { readIfPresent } from '../files.js';
import { acquireLock, DirectoryLockedError, type DirectoryLock } from '../lock.js';
import { runChild, stopLeftOverChild } from '../processes/child.js';
import { LogFile } from '../processes/log-file.js';
import type { Environment } from '../processes/run.js';
import { withProgress } from '../waiting.js';
import { cacheDirectory, cachedDirectories, markComplete, SYSTEM_CACHE } from './cache.js';
import { findIn } from './installed.js';
import {
  exactSeries,
  oldestVersion,
  type NativeProgram,
  type Need,
  type Programs,
  type Search,
  type ServerName,
  type Source,
} from './program.js';
import { findExecutables, findOnPath } from './search-path.js';

const PACKAGES: Record<ServerName, string> = {
  rabbitmq: 'rabbitmq-server',
  postgres: 'postgresql',
  redis: 'valkey-server',
};
const LOCK_RETRY_MS = 200;

export const findWithConda: Source = async (needs, search) => {
  const conda = findConda(search.env);
  const programs: Programs = {};
  for (const need of needs) {
    programs[need.server] = await findCached(need, search);
    if (programs[need.server] || conda === undefined) continue;
    try {
      programs[need.server] = await install(conda, need, search);
    } catch (error) {
      search.signal?.throwIfAborted();
      search.progress(messageOf(error));
      search.note(`${basename(conda)} could not install ${PACKAGES[need.server]}`);
    }
  }
  return programs;
};

function findConda(env: Environment): string | undefined {
  const onPath = ['micromamba', 'mamba', 'conda'].map((name) => findOnPath(name, env));
  // Their shell set-up defines a function and these variables, and may leave the PATH alone.
  const named = [env.MAMBA_EXE, env.CONDA_EXE].map(
    (path) => path && findExecutables([basename(path)], [dirname(path)])[0],
  );
  return [...onPath, ...named].find(Boolean);
}

function findCached(need: Need, search: Search): Promise<NativeProgram | undefined> {
  return findIn(cachedDirectories(search.env), need, search);
}

async function install(conda: string, need: Need, search: Search): Promise<NativeProgram | undefined> {
  const cache = await chooseCache(need, search.env);
  const lock = await waitForLock(join(cache, 'install.lock'), search);
  try {
    const installedMeanwhile = await findCached(need, search);
    if (installedMeanwhile) return installedMeanwhile;

    const name = PACKAGES[need.server];
    const exact = exactSeries(need);
    const specification = exact === undefined ? `${name}>=${oldestVersion(need)}` : `${name}=${exact}`;
    const prefix = join(cache, 'programs', need.dataSeries ? `${name}-${need.dataSeries}` : name);
    const recordFile = join(cache, 'install.process');
    await stopLeftOverChild(recordFile);
    await rm(prefix, { recursive: true, force: true });

    const create = [
      'create',
      '--yes',
      '--prefix',
      prefix,
      '--override-channels',
      '--channel',
      'conda-forge',
      specification,
    ];
    await withProgress(search.progress, `Installing ${name} from conda-forge into ${cache}, once`, () =>
      runChild(
        {
          // Whatever the user's umask, the account that runs Postgres must be able to read the result.
          program: '/bin/sh',
          args: ['-c', 'umask 022 && exec "$@"', 'sh', conda, ...create],
          env: search.env,
          cwd: cache,
          log: new LogFile(join(cache, 'install.log')),
          recordFile,
        },
        search.signal,
        basename(conda),
      ),
    );
    if (need.server === 'rabbitmq') quotePathsInScripts(join(prefix, 'lib/rabbitmq/sbin'));
    markComplete(prefix);
    return await findCached(need, search);
  } finally {
    await lock.release();
  }
}

/** RabbitMQ's scripts leave their own location unquoted in two places, which fails in a cache with spaces. */
function quotePathsInScripts(directory: string): void {
  for (const script of ['rabbitmq-env', 'rabbitmq-defaults'].map((name) => join(directory, name))) {
    const text = readIfPresent(script);
    if (text === undefined) continue;
    // The file may be a hard link into conda's package cache, which must stay as it is.
    rmSync(script);
    writeFileSync(script, text.replace(/^(\. |SYS_PREFIX=)([/$][^"\n]*)$/gm, '$1"$2"'), { mode: 0o755 });
  }
}

async function chooseCache(need: Need, env: Environment): Promise<string> {
  const usual = cacheDirectory(env);
  createCache(usual);
  if (!need.canReach || (await need.canReach(join(usual, 'programs')))) return usual;
  createCache(SYSTEM_CACHE);
  return SYSTEM_CACHE;
}

/** Opens only the folders that it creates itself. */
function createCache(cache: string): void {
  for (const directory of [cache, join(cache, 'programs')]) {
    if (existsSync(directory)) continue;
    mkdirSync(directory, { recursive: true });
    chmodSync(directory, 0o755);
  }
}

async function waitForLock(lock: string, { progress, signal }: Search): Promise<DirectoryLock> {
  let announcedPid: number | undefined;
  for (;;) {
    signal?.throwIfAborted();
    try {
      return await acquireLock(lock);
    } catch (error) {
      if (!(error instanceof DirectoryLockedError)) throw error;
      if (error.pid !== announcedPid)
        progress(`Waiting for process ${error.pid}, which is installing into ${error.directory}`);
      announcedPid = error.pid;
    }
    await sleep(LOCK_RETRY_MS);
  }
}
