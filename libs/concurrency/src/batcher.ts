/** A batch of large items ends here, or one statement could outlast its timeout every time it is tried. */
export const BATCH_BYTES_TARGET = 4 * 1024 * 1024;

interface BatchBounds<Item> {
  sizeMax?: number;
  bytesOf?: (item: Item) => number;
}

interface Waiting<Item, Result> {
  item: Item;
  dueAtMs: number;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

/**
 * Group commit: one flush runs at a time, and takes whatever arrived during the last one. An item that
 * finds the batcher idle waits for no timer, unless it offers to. Items are flushed in the order they were added.
 */
export class Batcher<Item, Result = void> {
  private readonly waiting: Waiting<Item, Result>[] = [];
  private readonly bounds: Required<BatchBounds<Item>>;
  private flushing = false;
  private timer: { atMs: number; handle: NodeJS.Timeout } | undefined;

  /** `flush` returns one result for each item, or nothing where items have none. */
  constructor(
    private readonly flush: (items: Item[]) => Promise<Result[] | void>,
    { sizeMax = 500, bytesOf = () => 0 }: BatchBounds<Item> = {},
  ) {
    this.bounds = { sizeMax, bytesOf };
  }

  /** How many items wait for a flush. */
  get size(): number {
    return this.waiting.length;
  }

  /** An item with `patienceMs` leaves with the next batch, but does not start one until that time is up. */
  add(item: Item, patienceMs = 0): Promise<Result> {
    return new Promise((resolve, reject) => {
      const dueAtMs = patienceMs > 0 ? performance.now() + patienceMs : 0;
      this.waiting.push({ item, dueAtMs, resolve, reject });
      if (!this.flushing) this.flushBy(dueAtMs);
    });
  }

  private flushBy(atMs: number): void {
    if (this.timer && this.timer.atMs <= atMs) return;
    clearTimeout(this.timer?.handle);
    const inMs = atMs && atMs - performance.now();
    if (inMs < 1) return this.scheduleFlush();
    this.timer = { atMs, handle: setTimeout(() => this.scheduleFlush(), inMs) };
  }

  /** At the end of this turn of the event loop, so that everything read in it shares the batch. */
  private scheduleFlush(): void {
    this.timer = undefined;
    this.flushing = true;
    setImmediate(() => void this.flushNext());
  }

  private takeBatch(): Waiting<Item, Result>[] {
    const { sizeMax, bytesOf } = this.bounds;
    let [size, bytes] = [0, 0];
    for (const { item } of this.waiting) {
      if (size === sizeMax || bytes >= BATCH_BYTES_TARGET) break;
      size += 1;
      bytes += bytesOf(item);
    }
    return this.waiting.splice(0, size);
  }

  private async flushNext(): Promise<void> {
    const batch = this.takeBatch();
    try {
      const results = await this.flush(batch.map(({ item }) => item));
      batch.forEach(({ resolve }, index) => resolve(results?.[index] as Result));
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
    this.flushing = false;
    if (this.waiting.length > 0)
      this.flushBy(this.waiting.reduce((first, { dueAtMs }) => Math.min(first, dueAtMs), Infinity));
  }
}
