import type { Admission } from '#lanes';

/** Each probe that fails is a dead letter, so they are rare. */
const FIRST_HOLD_MS = 30_000;
const HOLD_MS_MAX = 300_000;

/** A probe may turn out to be nothing that the platform reports on, such as typing. */
const NEXT_PROBE_MS = 5000;

/** How long a probe that was taken must go without a report of its failure. */
const VERDICT_MS = 10_000;

/** The breaker of an account whose messages the platform takes and then fails. Being taken proves nothing there. */
export class Suspension {
  private holdMs = FIRST_HOLD_MS;
  private probeAtMs: number;
  private phase: 'holding' | 'probing' | 'awaiting verdict' = 'holding';

  constructor(
    public reason: string,
    private readonly nowMs: () => number = () => performance.now(),
  ) {
    this.probeAtMs = nowMs() + this.holdMs;
  }

  get isOver(): boolean {
    return this.phase === 'awaiting verdict' && this.nowMs() >= this.probeAtMs;
  }

  admit(): Admission {
    const reopensInMs = this.probeAtMs - this.nowMs();
    return reopensInMs > 0 ? { room: 0, reopensInMs } : { room: 1 };
  }

  /** A job that was claimed before the hold began is no probe. */
  noteStart(): void {
    if (this.nowMs() >= this.probeAtMs) this.enter('probing', NEXT_PROBE_MS);
  }

  noteTaken(): void {
    if (this.phase === 'probing') this.enter('awaiting verdict', VERDICT_MS);
  }

  /** The sends that were in flight fail one after another, and do not lengthen the hold. */
  noteReport(reason: string): void {
    this.reason = reason;
    if (this.phase === 'holding') return;
    this.holdMs = Math.min(this.holdMs * 2, HOLD_MS_MAX);
    this.enter('holding', this.holdMs);
  }

  probeNow(): void {
    if (this.phase === 'holding') this.probeAtMs = 0;
  }

  private enter(phase: Suspension['phase'], forMs: number): void {
    this.phase = phase;
    this.probeAtMs = this.nowMs() + forMs;
  }
}
