import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '#concurrency';
import { acquireLock, DirectoryLockedError, type DirectoryLock } from '../lock.js';
import { runChild, stopLeftOverChild } from '../processes/child.js';
import { LogFile } from '../processes/log-file.js';
import type { Environment } from '../processes/run.js';
import { withProgress } from '../waiting.js';
import { markComplete } from './cache.js';
import type { Search } from './program.js';
import { findExecutables, findOnPath } from './search-path.js';

const LOCK_RETRY_MS = 200;

interface Installation {
  name: string;
  specification: string;
  cache: string;
  prefix: string;
  /** Runs before the installation counts as complete. */
  mend?: (() => void) | undefined;
}

export function findConda(env: Environment): string | undefined {
  const onPath = ['micromamba', 'mamba', 'conda'].map((name) => findOnPath(name, env));
  // Their shell set-up defines a function and these variables, and may leave the PATH alone.
  const named = [env.MAMBA_EXE, env.CONDA_EXE].map(
    (path) => path && findExecutables([basename(path)], [dirname(path)])[0],
  );
  return [...onPath, ...named].find(Boolean);
}

/** Installs a package of conda-forge's, unless `find` shows that another process has done so meanwhile. */
export async function installOnce<Found>(
  conda: string,
  { name, specification, cache, prefix, mend }: Installation,
  find: () => Found | Promise<Found>,
  search: Omit<Search, 'note'>,
): Promise<Found> {
  const lock = await waitForLock(join(cache, 'install.lock'), search);
  try {
    const installedMeanwhile = await find();
    if (installedMeanwhile) return installedMeanwhile;

    const recordFile = join(cache, 'install.process');
    await stopLeftOverChild(recordFile);
    await rm(prefix, { recursive: true, force: true });

    const create = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
    await withProgress(search.progress, `Installing ${name} from conda-forge into ${cache}, once`, () =>
      runChild(
        {
          // Whatever the user's umask, the account that runs Postgres must be able to read the result.
          program: '/bin/sh',
          args: ['-c', 'umask 022 && exec "$@"', 'sh', conda, ...create, specification],
          env: search.env,
          cwd: cache,
          log: new LogFile(join(cache, 'install.log')),
          recordFile,
        },
        search.signal,
        basename(conda),
      ),
    );
    mend?.();
    markComplete(prefix);
    return await find();
  } finally {
    await lock.release();
  }
}

async function waitForLock(lock: string, { progress, signal }: Omit<Search, 'note'>): Promise<DirectoryLock> {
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

/** Tells of a failed installation, so that the search can go on to the next source. */
export function giveUpOn(condaPackage: string, error: unknown, search: Search): undefined {
  search.signal?.throwIfAborted();
  search.progress(messageOf(error));
  search.note(`${basename(findConda(search.env) ?? 'conda')} could not install ${condaPackage}`);
  return undefined;
}
