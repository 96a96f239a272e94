import { Pump, type PumpObserver } from '#concurrency';
import type { LaneStore, Lease } from './lane-store.js';

interface KeptLease extends Lease {
  /** When it was last asked for, which is no later than when Postgres began it. */
  renewedAtMs: number;
}

/** Renews the leases of jobs that run long. A job that ends soon after its claim costs no renewal. */
export class LeaseKeeper {
  /**
   * By lane, and copied rather than pointing at their jobs. A Map that fills and empties leaves a chain of outgrown
   * tables, which keeps all that they held through every minor collection.
   */
  private readonly kept = new Map<string, KeptLease>();
  private readonly pump: Pump;
  private readonly intervalMs: number;

  constructor(
    private readonly store: LaneStore,
    observer: PumpObserver,
  ) {
    this.intervalMs = store.leaseMs / 8;
    this.pump = new Pump(() => this.renew(), observer);
  }

  start(): void {
    this.pump.start();
  }

  stop(): Promise<void> {
    return this.pump.stop();
  }

  keep({ lane, fence }: Lease, claimedAtMs: number): void {
    this.kept.set(lane, { lane, fence, renewedAtMs: claimedAtMs });
  }

  drop(lease: Lease): void {
    if (this.find(lease)) this.kept.delete(lease.lane);
  }

  holds(lease: Lease): boolean {
    return performance.now() < (this.find(lease)?.renewedAtMs ?? -Infinity) + this.store.leaseMs;
  }

  /** A lane whose lease ran out may have been claimed here again, while its first job still runs. */
  private find({ lane, fence }: Lease): KeptLease | undefined {
    const kept = this.kept.get(lane);
    return kept?.fence === fence ? kept : undefined;
  }

  private async renew(): Promise<number> {
    const nowMs = performance.now();
    const ageing = [...this.kept.values()].filter(
      ({ renewedAtMs }) => nowMs - renewedAtMs >= this.intervalMs,
    );
    if (ageing.length === 0) return this.intervalMs;

    const held = await this.store.renew(ageing);
    ageing.forEach((lease, index) => {
      if (held[index]) lease.renewedAtMs = nowMs;
      else this.drop(lease);
    });
    return this.intervalMs;
  }
}
