const CUT = 0.7;
const SHARE_MIN = 0.1;

/** The sends in flight are refused together, and are one sign between them. */
const CUT_INTERVAL_MS = 1000;

const RECOVERY_STEP = 0.05;
const RECOVERY_INTERVAL_MS = 5000;

/** The share of its nominal rate that an account is given: cut at each throttle, and won back slowly. */
export class Slowdown {
  private shareAtCut = 1;
  private cutAtMs = -Infinity;

  shareAt(nowMs: number): number {
    const steps = Math.floor((nowMs - this.cutAtMs) / RECOVERY_INTERVAL_MS);
    return Math.min(1, this.shareAtCut + steps * RECOVERY_STEP);
  }

  cut(nowMs: number): void {
    if (nowMs - this.cutAtMs < CUT_INTERVAL_MS) return;
    this.shareAtCut = Math.max(SHARE_MIN, this.shareAt(nowMs) * CUT);
    this.cutAtMs = nowMs;
  }
}
