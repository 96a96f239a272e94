import { setTimeout as sleep } from 'node:timers/promises';
import { Debt } from './debt.js';
import { FairSlots } from './fair-slots.js';

/** The share of the thread that one tenant may have. */
const SHARE = 1 / 3;
/** How far ahead of that share it may run, so that a batch of ordinary work never waits. */
const CREDIT_MS = 100;
/** More than any piece of work takes: beyond it, the whole process stood still. */
const CHARGE_MAX_MS = 1000;

/** More than an ordinary body or text takes to read on a slow host. */
export const ORDINARY_WORK_MS = 5;

interface Terms {
  /** How much of each piece is not counted. */
  freeMs?: number;
  /** The same for all in a line, so that none waits behind one that is more patient. */
  patienceMs?: number;
  nowMs?: () => number;
}

/**
 * Work that is within its limits can still hold the thread for a good part of a second, and a tenant may bring any
 * amount of it. So each tenant rests between the pieces, for twice as long as they took.
 */
export class ThreadShares {
  private readonly debts = new Map<string, Debt>();
  private readonly lines = new FairSlots<string>({ eachMax: 1 });
  private readonly terms: Required<Terms>;

  constructor({ freeMs = 0, patienceMs = Infinity, nowMs = (): number => performance.now() }: Terms = {}) {
    this.terms = { freeMs, patienceMs, nowMs };
  }

  /** How long until the tenant's next piece of work may run. */
  restMs(tenantId: string): number {
    const debt = this.debts.get(tenantId);
    return debt ? Math.max(0, Math.ceil(debt.restsUntilMs - this.terms.nowMs())) : 0;
  }

  /** Does the work now, and counts it even if it throws. */
  spend<Result>(tenantId: string, work: () => Result): Result {
    const { nowMs, freeMs } = this.terms;
    const startedAtMs = nowMs();
    try {
      return work();
    } finally {
      const countedMs = Math.min(nowMs() - startedAtMs, CHARGE_MAX_MS) - freeMs;
      if (countedMs > 0) this.debtOf(tenantId).add(countedMs / SHARE, startedAtMs);
    }
  }

  /** Does the work once the tenant has rested, in the order in which it came, or gives up when that would be too late. */
  run<Result>(tenantId: string, work: () => Result, giveUp?: (restMs: number) => Result): Promise<Result> {
    const { nowMs, patienceMs } = this.terms;
    const deadlineMs = nowMs() + patienceMs;
    return this.lines.run(tenantId, async () => {
      for (let restMs = this.restMs(tenantId); restMs > 0; restMs = this.restMs(tenantId)) {
        if (giveUp && nowMs() + restMs > deadlineMs) return giveUp(restMs);
        await sleep(restMs);
      }
      return this.spend(tenantId, work);
    });
  }

  private debtOf(tenantId: string): Debt {
    const debt = this.debts.get(tenantId) ?? new Debt(CREDIT_MS);
    this.debts.set(tenantId, debt);
    return debt;
  }
}
