import { spawn } from 'node:child_process';
import { closeSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { directoryIdentity, parseJson, readIfPresent } from '../files.js';
import type { Progress } from '../waiting.js';
import type { LogFile } from './log-file.js';
import { identify, isAlive, processIdentitySchema } from './process-table.js';
import { ProcessTree } from './process-tree.js';
import { describeExit, type Environment } from './run.js';

export const STOP_GRACE_MS = 30_000;
/** For a program that has not finished starting, and so holds nothing worth waiting for. */
export const ABANDON_GRACE_MS = 1000;

/** Something started and not yet cleared away: a process tree or a container. */
export interface Running {
  /** Says how it ended. Never rejects. */
  readonly exited: Promise<{ succeeded: boolean; description: string }>;
  stop(graceMs: number): Promise<void>;
  kill(): Promise<void>;
  freeze(): Promise<void>;
  thaw(): Promise<void>;
}

const stopSignalSchema = z.enum(['SIGTERM', 'SIGINT']);
const recordSchema = z.object({
  process: processIdentitySchema,
  directory: z.string(),
  stop_signal: stopSignalSchema,
});

interface ChildOptions {
  program: string;
  args: string[];
  env: Environment;
  cwd: string;
  log: LogFile;
  /** Where the next owner finds the process if this one crashes. */
  recordFile: string;
  stopSignal?: z.infer<typeof stopSignalSchema>;
  account?: { uid: number; gid: number };
  /** Passed on as descriptors 3 and up. */
  descriptors?: number[];
}

const children = new Map<ProcessTree, NodeJS.Signals>();

function stopChildrenOnExit(): void {
  for (const [tree, signal] of children) tree.askToStop(signal);
}

/** Starts a program in a process group of its own, so that Ctrl-C reaches only the owner. */
export function startChild(options: ChildOptions): Running {
  const { program, args, env, cwd, recordFile, stopSignal = 'SIGTERM', descriptors = [] } = options;
  mkdirSync(dirname(recordFile), { recursive: true });
  const output = options.log.open();
  const child = spawn(program, args, {
    env,
    cwd,
    detached: true,
    stdio: ['ignore', output, output, ...descriptors],
    uid: options.account?.uid,
    gid: options.account?.gid,
  });
  closeSync(output);
  const exited: Running['exited'] = new Promise((resolve) => {
    child.on('error', (error) =>
      resolve({ succeeded: false, description: `could not be run (${error.message})` }),
    );
    child.on('exit', (code, signal) =>
      resolve({ succeeded: code === 0, description: describeExit(code, signal) }),
    );
  });

  // A program that could not be run has no pid, and gets an identity that matches no process.
  const identity = child.pid === undefined ? { pid: process.pid, started: 'never' } : identify(child.pid);
  const tree = new ProcessTree(identity);
  if (children.size === 0) process.on('exit', stopChildrenOnExit);
  children.set(tree, stopSignal);
  const record = {
    process: identity,
    directory: directoryIdentity(dirname(recordFile)),
    stop_signal: stopSignal,
  };
  writeFileSync(recordFile, JSON.stringify(record));

  const forget = async (): Promise<void> => {
    await exited;
    if (children.delete(tree)) rmSync(recordFile, { force: true });
    if (children.size === 0) process.off('exit', stopChildrenOnExit);
  };
  return {
    exited,
    stop: (graceMs) => tree.stop(stopSignal, graceMs).then(forget),
    kill: () => tree.kill().then(forget),
    freeze: async () => tree.freeze(),
    thaw: async () => tree.thaw(),
  };
}

/** Runs a long step to its end, with the same care for aborts and crashes as a server gets. */
export async function runChild(
  options: ChildOptions,
  signal?: AbortSignal,
  name = basename(options.program),
): Promise<void> {
  signal?.throwIfAborted();
  const child = startChild(options);
  let onAbort = (): void => {};
  const aborted = new Promise<void>((resolve) => (onAbort = resolve));
  signal?.addEventListener('abort', onAbort);
  await Promise.race([child.exited, aborted]);
  signal?.removeEventListener('abort', onAbort);
  await child.stop(ABANDON_GRACE_MS);
  signal?.throwIfAborted();
  const { succeeded, description } = await child.exited;
  if (!succeeded) throw options.log.failure(`${name} ${description}`);
}

/** Stops what a crashed owner left, if the record proves it ours. The caller holds the directory's lock. */
export async function stopLeftOverChild(recordFile: string, progress?: Progress): Promise<void> {
  const record = parseJson(readIfPresent(recordFile), recordSchema);
  if (record && record.directory === directoryIdentity(dirname(recordFile)) && isAlive(record.process)) {
    const name = basename(recordFile, '.process');
    progress?.(`Stopping ${name} (process ${record.process.pid}), left over from an earlier run`);
    await new ProcessTree(record.process).stop(record.stop_signal, STOP_GRACE_MS);
  }
  rmSync(recordFile, { force: true });
}
