import { existsSync, rmSync } from 'node:fs';
import { type FileHandle, open, rename, rm } from 'node:fs/promises';
import { messageOf } from '#concurrency';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Only its owner may read the file, and it gets its name only once whole: a part must not pass for all of it. */
export async function writeNewFile(path: string, write: (file: FileHandle) => Promise<void>): Promise<void> {
  if (existsSync(path)) throw new Error(`cannot write ${path}: it exists`);
  const partial = `${path}.${process.pid}.partial`;
  const file = await open(partial, 'wx', 0o600).catch((error: unknown) => {
    throw new Error(`cannot write ${path}: ${messageOf(error)}`, { cause: error });
  });
  function abandon(signal: NodeJS.Signals): void {
    rmSync(partial, { force: true });
    process.kill(process.pid, signal);
  }
  for (const signal of SIGNALS) process.once(signal, abandon);
  try {
    await write(file);
    await file.sync();
    await rename(partial, path);
  } finally {
    for (const signal of SIGNALS) process.off(signal, abandon);
    await file.close();
    await rm(partial, { force: true });
  }
}
