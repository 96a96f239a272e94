import type { Admission } from './job.js';

/** This many conversations failing in a row is an outage; fewer may be poison events. */
export const LANES_TO_OPEN = 5;

const FIRST_PROBE_MS = 500;
const PROBE_INTERVAL_MAX_MS = 2000;

/**
 * Tells whether the other side of a gate is down, as this replica sees it. While open, it lets one job through at
 * a time as a probe; the first answer that shows life closes it.
 */
export class Breaker {
  private readonly failingLanes = new Set<string>();
  private probeIntervalMs = 0;
  private probeAtMs = 0;
  /** Set while open. */
  reason: string | undefined;

  constructor(
    private readonly onChange: (reason: string | undefined) => void = () => undefined,
    private readonly nowMs: () => number = () => performance.now(),
  ) {}

  get isOpen(): boolean {
    return this.reason !== undefined;
  }

  admit(running: number): Admission {
    if (!this.isOpen) return { room: Infinity };
    const reopensInMs = this.probeAtMs - this.nowMs();
    return reopensInMs > 0 ? { room: 0, reopensInMs } : { room: running === 0 ? 1 : 0 };
  }

  close(): void {
    this.failingLanes.clear();
    this.probeIntervalMs = 0;
    this.change(undefined);
  }

  /** A job's repeated failures are no evidence against the gate: a poison event fails every time. */
  noteFailure(lane: string, reason: string, isJobsFirst: boolean): void {
    if (isJobsFirst && !this.isOpen) this.failingLanes.add(lane);
    if (this.isOpen || this.failingLanes.size >= LANES_TO_OPEN) this.open(reason);
  }

  open(reason: string, probeIntervalMaxMs = PROBE_INTERVAL_MAX_MS): void {
    const nowMs = this.nowMs();
    // Jobs that were already running fail together; that is one failure, not a reason to back off further.
    if (!this.isOpen || nowMs >= this.probeAtMs) {
      this.probeIntervalMs = Math.min(Math.max(FIRST_PROBE_MS, this.probeIntervalMs * 2), probeIntervalMaxMs);
      this.probeAtMs = nowMs + this.probeIntervalMs;
    }
    this.change(reason);
  }

  probeNow(): void {
    this.probeAtMs = 0;
    this.probeIntervalMs = 0;
  }

  private change(reason: string | undefined): void {
    if (reason === this.reason) return;
    this.reason = reason;
    this.onChange(reason);
  }
}
