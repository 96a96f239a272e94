import { ORDINARY_WORK_MS, type Soon, ThreadShares } from '#concurrency';
import { KIB, type Reply } from '#contracts';
import { Refusal } from './refusal.js';

/** No body of this size takes more than a few milliseconds to read and check. */
const SMALL_BYTES = 16 * KIB;

function refuse(restMs: number): never {
  throw Refusal.tooMany("this tenant's large or intricate requests have had their share of time", restMs);
}

/** Reads or checks what tenants send, each within its share of the thread. The operator, who has no id, never waits. */
export class ReadingTime {
  private readonly shares: ThreadShares;

  constructor(patienceMs = Infinity) {
    this.shares = new ThreadShares({ freeMs: ORDINARY_WORK_MS, patienceMs });
  }

  spend<Result>(tenantId: string | undefined, read: () => Result): Soon<Result> {
    return tenantId === undefined ? read() : this.shares.run(tenantId, read, refuse);
  }

  onBody<Result>(tenantId: string | undefined, body: Buffer | undefined, read: () => Result): Soon<Result> {
    return body && body.length > SMALL_BYTES ? this.spend(tenantId, read) : read();
  }

  onText<Result>(
    tenantId: string | undefined,
    { format }: Pick<Reply, 'format'>,
    read: () => Result,
  ): Soon<Result> {
    return format === 'markdown' ? this.spend(tenantId, read) : read();
  }
}

/** For the API and the proxy, whichever services share the process. */
export const requestTime = new ReadingTime(5000);
