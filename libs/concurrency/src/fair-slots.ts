import { UnavailableError } from './unavailable.js';

interface Bounds {
  /** For all together. */
  size?: number;
  eachMax?: number;
  /** How long work may wait for a slot, and what it is then refused with. */
  patience?: { ms: number; complaint: string };
}

interface Holder {
  held: number;
  waiting: Set<() => void>;
}

/**
 * Shares slots between holders, such as tenants. One gets another only while it holds fewer than are free, so alone it
 * takes at most half. Each holder's work starts in the order it came, and those who wait take turns.
 */
export class FairSlots<Key> {
  private readonly holders = new Map<Key, Holder>();
  /** Those with work waiting, whoever was served longest ago first. */
  private readonly line = new Set<Holder>();
  private free: number;

  constructor(private readonly bounds: Bounds) {
    this.free = bounds.size ?? Infinity;
  }

  async run<Result>(key: Key, work: () => Promise<Result>): Promise<Result> {
    const holder = this.holders.get(key) ?? { held: 0, waiting: new Set() };
    this.holders.set(key, holder);
    try {
      if (this.mayTake(holder)) this.take(holder);
      else await this.wait(holder);
      try {
        return await work();
      } finally {
        this.release(holder);
      }
    } finally {
      if (holder.held === 0 && holder.waiting.size === 0) this.holders.delete(key);
    }
  }

  private mayTake({ held }: Holder): boolean {
    return held < Math.min(this.free, this.bounds.eachMax ?? Infinity);
  }

  private take(holder: Holder): void {
    holder.held += 1;
    this.free -= 1;
  }

  private wait(holder: Holder): Promise<void> {
    const { patience } = this.bounds;
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        clearTimeout(timer);
        holder.waiting.delete(admit);
        if (holder.waiting.size === 0) this.line.delete(holder);
      };
      const admit = (): void => {
        leave();
        resolve();
      };
      const giveUp = (): void => {
        leave();
        reject(new UnavailableError(patience?.complaint));
      };
      const timer = patience && setTimeout(giveUp, patience.ms);
      holder.waiting.add(admit);
      this.line.add(holder);
    });
  }

  private release(released: Holder): void {
    released.held -= 1;
    this.free += 1;
    for (const holder of this.line) {
      if (this.free === 0) return;
      if (!this.mayTake(holder)) continue;
      this.take(holder);
      this.line.delete(holder);
      this.line.add(holder);
      const [admit] = holder.waiting;
      admit?.();
    }
  }
}
