import { Debt } from '#concurrency';

/** More than an ordinary job ships, with its courtesies and notes. */
const FREE_PER_JOB = 5;
/** What one shard takes in. No platform lets one account send as many. */
const PER_SECOND = 2500;
const CREDIT_MS = 500;

/**
 * Tenants take turns by jobs, but share the outbox and the next service's queues in plain order. One whose jobs each
 * ship dozens of messages would fill those faster than they drain, so its next jobs wait instead.
 */
export class ShippingPace {
  private readonly debts = new Map<string, Debt>();

  note(tenantId: string, shipped: number): void {
    if (shipped <= FREE_PER_JOB) return;
    const debt = this.debts.get(tenantId) ?? new Debt(CREDIT_MS);
    this.debts.set(tenantId, debt);
    debt.add(((shipped - FREE_PER_JOB) * 1000) / PER_SECOND);
  }

  heldUntilMs(tenantId: string): number {
    return this.debts.get(tenantId)?.restsUntilMs ?? 0;
  }
}
