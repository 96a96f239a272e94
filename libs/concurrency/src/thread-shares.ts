import { setTimeout as sleep } from 'node:timers/promises';
import { Debt } from './debt.js';
import { FairSlots } from './fair-slots.js';

/** The share of the thread that one tenant may have. */
const SHARE = 1 / 3;
/** How far ahead of that share it may run, so that a batch of ordinary work never waits. */
const CREDIT_MS = 100;
/** More than any piece of work takes: beyond it, the whole process stood still. */
const CHARGE_MAX_MS = 1000;

/** More than an ordinary body or text takes to read. */
export const ORDINARY_WORK_MS = 2;

interface Terms {
  /** How much of each piece is not counted. */
  freeMs?: number;
  nowMs?: () => number;
}

interface Patience {
  ms: number;
  errorFor: (restMs: number) => Error;
}

/**
 * Work that is within its limits can still hold the thread for a good part of a second, and a tenant may bring any
 * amount of it. So each tenant rests between the pieces, for twice as long as they took.
 */
export class ThreadShares {
  private readonly debts = new Map<string, Debt>();
  private readonly lines = new FairSlots<string>({ eachMax: 1 });
  private readonly freeMs: number;
  private readonly nowMs: () => number;

  constructor({ freeMs = 0, nowMs = (): number => performance.now() }: Terms = {}) {
    this.freeMs = freeMs;
    this.nowMs = nowMs;
  }

  restsUntilMs(tenantId: string): number {
    return this.debts.get(tenantId)?.restsUntilMs ?? 0;
  }

  /** How long until the tenant's next piece of work may run. */
  restMs(tenantId: string): number {
    return Math.max(0, Math.ceil(this.restsUntilMs(tenantId) - this.nowMs()));
  }

  /** Does the work now, and counts it even if it throws. */
  spend<Result>(tenantId: string, work: () => Result): Result {
    const startedAtMs = this.nowMs();
    try {
      return work();
    } finally {
      const countedMs = Math.min(this.nowMs() - startedAtMs, CHARGE_MAX_MS) - this.freeMs;
      if (countedMs > 0) this.debtOf(tenantId).add(countedMs / SHARE, startedAtMs);
    }
  }

  /** Does the work once the tenant has rested, in the order in which it came. */
  run<Result>(tenantId: string, work: () => Result, patience?: Patience): Promise<Result> {
    const askedAtMs = this.nowMs();
    return this.lines.run(tenantId, async () => {
      for (let restMs = this.restMs(tenantId); restMs > 0; restMs = this.restMs(tenantId)) {
        if (patience && this.nowMs() + restMs > askedAtMs + patience.ms) throw patience.errorFor(restMs);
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
