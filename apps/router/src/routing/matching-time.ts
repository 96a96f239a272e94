import { Debt } from '#concurrency';

/** The share of the thread that one tenant's patterns may have. */
const SHARE = 1 / 3;
/** How far ahead of that share it may run, so that a batch of ordinary texts never waits. */
const CREDIT_MS = 100;
/** More than any pattern takes: beyond it, the whole process stood still. */
const CHARGE_MAX_MS = 1000;

/**
 * A pattern takes linear time, but a large one on a long text still holds the thread for a fifth of a second, and a
 * tenant may have hundreds. So it rests between them.
 */
export class MatchingTime {
  private readonly debt = new Debt(CREDIT_MS);

  constructor(private readonly nowMs: () => number = () => performance.now()) {}

  /** How long until its next pattern may run. */
  restMs(): number {
    return Math.max(0, this.debt.restsUntilMs - this.nowMs());
  }

  spend<Result>(work: () => Result): Result {
    const startedAtMs = this.nowMs();
    const result = work();
    const tookMs = Math.min(this.nowMs() - startedAtMs, CHARGE_MAX_MS);
    this.debt.add(tookMs / SHARE, startedAtMs);
    return result;
  }
}
