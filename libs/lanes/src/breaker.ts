import { LIMITS } from '#contracts';
import type { Admission } from './job.js';

/** This many conversations failing at once is an outage; fewer may be poison events. */
export const LANES_TO_OPEN = 5;

const STALE_AFTER_MS = 15_000;

/** A probe that makes no call, such as a cancelled send, never reports back. */
const PROBE_DURATION_MAX_MS = LIMITS.handlerTimeoutMs;

const FIRST_PROBE_MS = 500;
const PROBE_INTERVAL_MAX_MS = 2000;

/**
 * Tells whether the other side of a gate is down, as this replica sees it. While open, it lets a job through now
 * and then as a probe; the first answer that shows life closes it.
 */
export class Breaker {
  /** Set while open. */
  reason: string | undefined;
  private readonly failingLanes = new Set<string>();
  private aliveAtMs = -Infinity;
  /** When a job last failed here, or by when the probe that is out must have ended. */
  private newsAtMs = 0;
  private probeAtMs = 0;
  private admitsNext = false;
  private probeIntervalMs = 0;
  private probeIntervalMaxMs = PROBE_INTERVAL_MAX_MS;

  constructor(
    private readonly onChange: (reason: string | undefined) => void = () => undefined,
    private readonly nowMs: () => number = Date.now,
  ) {}

  get isOpen(): boolean {
    return this.reason !== undefined;
  }

  /** Only a job closes it, and other replicas may have had them all since the outage. */
  get isStale(): boolean {
    return this.isOpen && this.nowMs() - this.newsAtMs > STALE_AFTER_MS;
  }

  /** Open, and no probe is due by the clock. */
  get isResting(): boolean {
    return this.isOpen && this.probeAtMs > this.nowMs();
  }

  admit(): Admission {
    if (!this.isOpen) return { room: Infinity };
    const reopensInMs = this.probeAtMs - this.nowMs();
    return reopensInMs > 0 && !this.admitsNext ? { room: 0, reopensInMs } : { room: 1 };
  }

  /** Probes go by the clock, not by the last one's end, which a hung request could put off for minutes. */
  noteStart(): void {
    if (!this.isOpen) return;
    this.admitsNext = false;
    this.probeIntervalMs = Math.min(
      Math.max(FIRST_PROBE_MS, this.probeIntervalMs * 2),
      this.probeIntervalMaxMs,
    );
    this.newsAtMs = this.nowMs() + PROBE_DURATION_MAX_MS;
    this.probeAtMs = this.nowMs() + this.probeIntervalMs;
  }

  noteAlive(): void {
    this.aliveAtMs = this.nowMs();
    this.failingLanes.clear();
    this.change(undefined);
  }

  /** Nothing could have got through, whatever the job. */
  noteOutage(reason: string, probeIntervalMaxMs = PROBE_INTERVAL_MAX_MS): void {
    this.probeIntervalMaxMs = probeIntervalMaxMs;
    const wasOpen = this.isOpen;
    this.change(reason);
    if (!wasOpen) {
      this.probeIntervalMs = 0;
      this.noteStart();
    }
    this.newsAtMs = this.nowMs();
  }

  /**
   * The job got through and failed, which also ends an outage that no lanes bear witness to. It is no evidence
   * against the gate if others have succeeded since it began to fail: that is how a poison event looks.
   */
  noteFailure(lane: string, reason: string, failingSinceMs = Infinity): void {
    if (failingSinceMs > this.aliveAtMs && this.failingLanes.size < LANES_TO_OPEN)
      this.failingLanes.add(lane);
    if (this.failingLanes.size >= LANES_TO_OPEN) this.noteOutage(reason);
    else this.change(undefined);
  }

  /** Its job is gone, so poison events that come one after another never add up to an outage. */
  forget(lane: string): void {
    if (!this.isOpen) this.failingLanes.delete(lane);
  }

  /** Once, after which the probes are as far apart as before. */
  admitNext(): void {
    this.admitsNext = true;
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
