import { ORDINARY_WORK_MS, type Soon, ThreadShares } from '#concurrency';
import { KIB, type Reply } from '#contracts';
import { Refusal } from './refusal.js';

/** No body of this size takes more than a few milliseconds to read and check. */
const SMALL_BYTES = 16 * KIB;
const PATIENCE_MS = 5000;

const shares = new ThreadShares({ freeMs: ORDINARY_WORK_MS });

function tooMuch(restMs: number): Refusal {
  return Refusal.tooMany(
    "this tenant's large or intricate requests have had their share of time; try again",
    restMs,
  );
}

/** Reads or checks what a tenant sent, within its share of the thread. The operator, who has no id, never waits. */
export function onTenantsTime<Result>(
  tenantId: string | undefined,
  read: () => Result,
  patienceMs = PATIENCE_MS,
): Soon<Result> {
  return tenantId === undefined ? read() : shares.run(tenantId, read, { ms: patienceMs, errorFor: tooMuch });
}

/** As `onTenantsTime`, but a small body is read at once. */
export function readingBody<Result>(
  tenantId: string | undefined,
  body: Buffer | undefined,
  read: () => Result,
  patienceMs?: number,
): Soon<Result> {
  return body && body.length > SMALL_BYTES ? onTenantsTime(tenantId, read, patienceMs) : read();
}

/** As `onTenantsTime`, but only Markdown is slow enough to count. */
export function readingText<Result>(
  tenantId: string | undefined,
  { format }: Pick<Reply, 'format'>,
  read: () => Result,
): Soon<Result> {
  return format === 'markdown' ? onTenantsTime(tenantId, read) : read();
}
