import type { Channel, Message } from 'amqplib';
import { patienceMs } from '#concurrency';

/** An acknowledgement costs a quorum queue a write to disk, and no one waits for it. */
const DELAY_MS = 250;

/** Acknowledges one channel's stored messages, several batches at once while the thread is busy. */
export class Acknowledger {
  private last: Message | undefined;
  private count = 0;
  private timer: NodeJS.Timeout | undefined;

  /** It holds fewer than `countMax`, since each takes a place in the consumer's prefetch. */
  constructor(
    private readonly channel: Pick<Channel, 'ack'>,
    private readonly countMax: number,
  ) {}

  /** They must be the channel's next messages, in the order delivered. */
  add(stored: readonly Message[]): void {
    this.last = stored.at(-1) ?? this.last;
    this.count += stored.length;
    const delayMs = this.count < this.countMax ? patienceMs(DELAY_MS) : 0;
    if (delayMs === 0) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), delayMs).unref();
  }

  flush(): void {
    const { last } = this;
    clearTimeout(this.timer);
    [this.last, this.count, this.timer] = [undefined, 0, undefined];
    try {
      if (last) this.channel.ack(last, true);
    } catch {
      // The channel has closed, so they come again and are dropped as repeats.
    }
  }
}
