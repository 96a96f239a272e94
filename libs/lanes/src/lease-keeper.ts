import { Pump, type PumpObserver } from '#concurrency';
import type { LaneStore, Lease } from './lane-store.js';

/** Renews the leases of jobs that run long. A job that ends soon after its claim costs no renewal. */
export class LeaseKeeper {
  /** When each lease was last asked for, which is no later than when Postgres began it. */
  private readonly renewedAtMs = new Map<Lease, number>();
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

  keep(lease: Lease, claimedAtMs: number): void {
    this.renewedAtMs.set(lease, claimedAtMs);
  }

  drop(lease: Lease): void {
    this.renewedAtMs.delete(lease);
  }

  holds(lease: Lease): boolean {
    return performance.now() < (this.renewedAtMs.get(lease) ?? -Infinity) + this.store.leaseMs;
  }

  private async renew(): Promise<number> {
    const nowMs = performance.now();
    const ageing = [...this.renewedAtMs]
      .filter(([, atMs]) => nowMs - atMs >= this.intervalMs)
      .map(([lease]) => lease);
    if (ageing.length === 0) return this.intervalMs;

    const held = await this.store.renew(ageing);
    ageing.forEach((lease, index) => {
      if (held[index] && this.renewedAtMs.has(lease)) this.renewedAtMs.set(lease, nowMs);
      else this.drop(lease);
    });
    return this.intervalMs;
  }
}
