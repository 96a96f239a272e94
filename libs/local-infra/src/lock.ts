import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { hasCode } from '#concurrency';
import { directoryIdentity, parseJson, readIfPresent } from './files.js';
import { identify, isAlive, processIdentitySchema } from './processes/process-table.js';

export interface DirectoryLock {
  release(): Promise<void>;
}

export class DirectoryLockedError extends Error {
  constructor(
    readonly directory: string,
    readonly pid: number,
  ) {
    super(`${directory} is in use by process ${pid}. Stop that process first.`);
  }
}

const claimSchema = z.object({ owner: processIdentitySchema, directory: z.string() });

/** Makes this process the one owner of a directory, which it creates if need be. A dead owner's lock is taken over. */
export function lockDirectory(directory: string): Promise<DirectoryLock> {
  return acquireLock(resolve(directory, 'owner.lock'));
}

/**
 * A lock is a folder that holds one uniquely named claim. Renaming a folder succeeds only onto a missing
 * or empty one, and a stale claim is removed by its own name, so two processes that take over at the same
 * moment cannot remove each other's claim, as they could with a plain lock file.
 */
export async function acquireLock(lock: string): Promise<DirectoryLock> {
  const claimName = randomUUID();
  const draft = `${lock}.${claimName}`;
  await mkdir(draft, { recursive: true });
  try {
    const claim = { owner: identify(process.pid), directory: directoryIdentity(dirname(lock)) };
    await writeFile(join(draft, claimName), JSON.stringify(claim));
    while (!(await succeeds(rename(draft, lock)))) await removeStaleClaims(lock);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return {
    async release() {
      await rm(join(lock, claimName), { force: true });
      await succeeds(rmdir(lock));
    },
  };
}

async function removeStaleClaims(lock: string): Promise<void> {
  const directory = dirname(lock);
  const names = await readdir(lock).catch((error: unknown) => {
    if (hasCode(error, 'ENOENT')) return [];
    throw error;
  });
  for (const name of names) {
    const claim = parseJson(readIfPresent(join(lock, name)), claimSchema);
    if (claim?.directory === directoryIdentity(directory) && isAlive(claim.owner)) {
      throw new DirectoryLockedError(directory, claim.owner.pid);
    }
    await rm(join(lock, name), { force: true });
  }
}

/** False when another process got there first. */
async function succeeds(change: Promise<void>): Promise<boolean> {
  try {
    await change;
    return true;
  } catch (error) {
    if (hasCode(error, 'ENOTEMPTY', 'EEXIST')) return false;
    if (hasCode(error, 'ENOENT') && (error as NodeJS.ErrnoException).syscall === 'rmdir') return false;
    throw error;
  }
}
