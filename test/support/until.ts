import { setTimeout as sleep } from 'node:timers/promises';

/** Resolves to the first truthy value of `condition`. */
export async function until<Value>(
  what: string,
  condition: () => Value | Promise<Value>,
  { timeoutMs = 30_000, intervalMs = 20 } = {},
) {
  const deadlineMs = performance.now() + timeoutMs;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (performance.now() > deadlineMs) throw new Error(`Waited ${timeoutMs} ms in vain until ${what}`);
    await sleep(intervalMs);
  }
}
