import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '#concurrency';
import type { Running } from './child.js';
import type { LogFile } from './log-file.js';

const POLL_MS = 50;

interface Start {
  title: string;
  log: LogFile;
  /** Rejects, with the reason, until the program is ready. */
  check: () => Promise<unknown>;
  timeoutMs: number;
  signal: AbortSignal | undefined;
}

/** Fails with the end of the log if the program exits first, or takes too long. */
export async function waitUntilReady(
  running: Running,
  { title, log, check, timeoutMs, signal }: Start,
): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  let exit: string | undefined;
  void running.exited.then(({ description }) => (exit = description));
  for (;;) {
    const refusal = await check().then(() => undefined, messageOf);
    signal?.throwIfAborted();
    if (exit !== undefined) throw log.failure(`${title} ${exit} while starting`);
    if (refusal === undefined) return;
    if (performance.now() > deadline)
      throw log.failure(`${title} was not ready after ${timeoutMs / 1000} s (${refusal})`);
    await sleep(POLL_MS);
  }
}
