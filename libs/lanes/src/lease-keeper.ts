import { Pump, type PumpObserver } from '#concurrency';
import type { LaneStore, Lease } from './lane-store.js';

export interface KeptLease extends Lease {
  /** When it was last asked for, which is no later than when Postgres began it. */
  renewedAtMs: number;
  /** Where it lies among the others. */
  index: number;
}

/** Renews the leases of jobs that run long. A job that ends soon after its claim costs no renewal. */
export class LeaseKeeper {
  /** In no order. A Map that fills and empties would leave a chain of outgrown tables, with all that they held. */
  private readonly kept: KeptLease[] = [];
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

  keep({ lane, fence }: Lease, claimedAtMs: number): KeptLease {
    const lease = { lane, fence, renewedAtMs: claimedAtMs, index: this.kept.length };
    this.kept.push(lease);
    return lease;
  }

  drop(lease: KeptLease): void {
    if (!this.isKept(lease)) return;
    const last = this.kept.pop() as KeptLease;
    if (last === lease) return;
    last.index = lease.index;
    this.kept[last.index] = last;
  }

  /** For a lane that was taken over. If Postgres's clock jumped, it may have been taken from a job still running here. */
  dropLane(lane: string): void {
    for (const lease of this.kept.filter((each) => each.lane === lane)) this.drop(lease);
  }

  holds(lease: KeptLease): boolean {
    return this.isKept(lease) && performance.now() < lease.renewedAtMs + this.store.leaseMs;
  }

  private isKept(lease: KeptLease): boolean {
    return this.kept[lease.index] === lease;
  }

  private async renew(): Promise<number> {
    const nowMs = performance.now();
    const ageing = this.kept.filter(({ renewedAtMs }) => nowMs - renewedAtMs >= this.intervalMs);
    if (ageing.length === 0) return this.intervalMs;

    const held = await this.store.renew(ageing);
    ageing.forEach((lease, index) => {
      if (held[index]) lease.renewedAtMs = nowMs;
      else this.drop(lease);
    });
    return this.intervalMs;
  }
}
