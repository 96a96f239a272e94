import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';

const [PAUSE_MS_MIN, PAUSE_MS_MAX] = [20, 200];
const STEADY = { looks: 5, intervalMs: 100 };

/** Resolves to the first truthy value of `condition`. Without `intervalMs`, a costly one is asked less often. */
export async function until<Value>(
  what: string,
  condition: () => Value | Promise<Value>,
  { timeoutMs = 30_000, intervalMs }: { timeoutMs?: number; intervalMs?: number } = {},
) {
  const deadlineMs = performance.now() + timeoutMs;
  for (;;) {
    const askedAtMs = performance.now();
    const value = await condition();
    if (value) return value;
    if (performance.now() > deadlineMs) throw new Error(`Waited ${timeoutMs} ms in vain until ${what}`);
    const costMs = performance.now() - askedAtMs;
    await sleep(intervalMs ?? Math.min(Math.max(4 * costMs, PAUSE_MS_MIN), PAUSE_MS_MAX));
  }
}

/** Resolves to the list once it is that long. Only a standstill times out: a long series is slow on a busy machine. */
export async function untilLength<Item>(what: string, list: () => Item[] | Promise<Item[]>, length: number) {
  for (let known = 0; ;) {
    const items = await until(`${what} (${known} so far)`, async () => {
      const now = await list();
      return (now.length > known || now.length >= length) && now;
    });
    if (items.length >= length) return items;
    known = items.length;
  }
}

/** Resolves to what `look` gives once it has stopped changing: for work that may be on its way, unseen, in the broker. */
export async function untilSteady<Value>(what: string, look: () => Promise<Value>) {
  let [last, sameLooks] = [await look(), 0];
  const isSteady = async () => {
    const now = await look();
    [last, sameLooks] = [now, isDeepStrictEqual(now, last) ? sameLooks + 1 : 0];
    return sameLooks >= STEADY.looks;
  };
  await until(`${what} no longer change`, isSteady, { intervalMs: STEADY.intervalMs });
  return last;
}
