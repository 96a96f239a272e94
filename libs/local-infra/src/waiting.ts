import { setTimeout as sleep } from 'node:timers/promises';

export type Progress = (line: string) => void;

const POLL_INTERVAL_MS = 20;
const REMINDER_INTERVAL_MS = 10_000;

/** False when the time ran out first. */
export async function waitUntil(condition: () => boolean, timeoutMs: number): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!condition()) {
    if (performance.now() > deadline) return false;
    await sleep(POLL_INTERVAL_MS);
  }
  return true;
}

/** Announces a step, and again at intervals, so that a slow one does not look hung. */
export async function withProgress<T>(progress: Progress, step: string, work: () => Promise<T>): Promise<T> {
  const startedAt = performance.now();
  progress(step);
  const reminder = setInterval(
    () => progress(`${step} (${Math.round((performance.now() - startedAt) / 1000)} s so far)`),
    REMINDER_INTERVAL_MS,
  );
  try {
    return await work();
  } finally {
    clearInterval(reminder);
  }
}
