/** A batch of large items ends here, or one statement could outlast its timeout every time it is tried. */
export const BATCH_BYTES_TARGET = 4 * 1024 * 1024;

interface Waiting<Item, Result> {
  item: Item;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

/**
 * Group commit: one flush runs at a time, and takes whatever arrived during the last one. An item that
 * finds the batcher idle waits for no timer. Items are flushed in the order they were added.
 */
export class Batcher<Item, Result = void> {
  private readonly waiting: Waiting<Item, Result>[] = [];
  private flushing = false;

  /** `flush` returns one result for each item, or nothing where items have none. */
  constructor(
    private readonly flush: (items: Item[]) => Promise<Result[] | void>,
    private readonly sizeMax = 500,
    private readonly bytesOf: (item: Item) => number = () => 0,
  ) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ item, resolve, reject });
      if (!this.flushing) this.scheduleFlush();
    });
  }

  /** At the end of this turn of the event loop, so that everything read in it shares the batch. */
  private scheduleFlush(): void {
    this.flushing = true;
    setImmediate(() => void this.flushNext());
  }

  private takeBatch(): Waiting<Item, Result>[] {
    let [size, bytes] = [0, 0];
    for (const { item } of this.waiting) {
      if (size === this.sizeMax || bytes >= BATCH_BYTES_TARGET) break;
      size += 1;
      bytes += this.bytesOf(item);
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
    if (this.waiting.length > 0) this.scheduleFlush();
  }
}
