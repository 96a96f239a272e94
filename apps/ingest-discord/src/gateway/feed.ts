import { Pump, type PumpObserver } from '#concurrency';
import { HOUR_MS, MIB } from '#contracts';

const ITEMS_MAX = 5000;
const BYTES_MAX = 16 * MIB;
const BATCH_ITEMS_MAX = 500;
const RETRY_DELAY_MS = 1000;
const IDLE_REST_MS = HOUR_MS;

/** A bounded queue that stores one batch at a time and never passes one that failed, so what is stored is a prefix. */
export class Feed<Item extends { bytes: number }> {
  private readonly items: Item[] = [];
  private readonly pump: Pump;
  private bytes = 0;

  constructor(
    /** `mustPass`: others wait behind the batch, here or with whoever can no longer push, or the feed is stopping. */
    private readonly store: (batch: Item[], mustPass: boolean) => Promise<void>,
    observer: PumpObserver,
  ) {
    this.pump = new Pump(() => this.storeNext(), observer, RETRY_DELAY_MS);
    this.pump.start();
  }

  get isFull(): boolean {
    return this.items.length >= ITEMS_MAX || this.bytes >= BYTES_MAX;
  }

  push(item: Item): void {
    this.items.push(item);
    this.bytes += item.bytes;
    this.pump.wake();
  }

  /** Stores what it can, even past a full backlog: the session may end before the next holder asks for it again. */
  async stop(): Promise<void> {
    await this.pump.stop();
    try {
      while (this.items.length > 0) await this.storeNext(true);
    } catch {
      // What remains is for the next holder to ask for.
    }
  }

  private async storeNext(isLastChance = false): Promise<number> {
    const batch = this.items.slice(0, BATCH_ITEMS_MAX);
    if (batch.length === 0) return IDLE_REST_MS;
    await this.store(batch, isLastChance || this.items.length > batch.length || this.isFull);
    for (const { bytes } of this.items.splice(0, batch.length)) this.bytes -= bytes;
    return 0;
  }
}
