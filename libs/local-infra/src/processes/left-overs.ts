import { basename, join } from 'node:path';
import { finishAll } from '#concurrency';
import { listDirectory } from '../files.js';
import type { Progress } from '../waiting.js';
import { stopLeftOverChild } from './child.js';
import { stopLeftOverContainer } from './container.js';
import type { Environment } from './run.js';

/** Stops everything that a crashed owner recorded in `recordsDirectory`. */
export async function stopLeftOvers(
  recordsDirectory: string,
  env: Environment,
  progress: Progress,
): Promise<void> {
  const records = listDirectory(recordsDirectory).map((name) => join(recordsDirectory, name));
  const stopChild = (file: string): Promise<void> => stopLeftOverChild(file, progress);
  const processes = records.filter((file) => file.endsWith('.process'));
  const isEpmd = (file: string): boolean => basename(file) === 'epmd.process';

  await finishAll(
    records.filter((file) => file.endsWith('.container')).map((file) => stopLeftOverContainer(file, env)),
  );
  await finishAll(processes.filter((file) => !isEpmd(file)).map(stopChild));
  // Last, because a live RabbitMQ replaces a missing epmd with a daemon that no one would stop.
  await finishAll(processes.filter(isEpmd).map(stopChild));
}
