import { randomInt } from 'node:crypto';
import type { ConfirmChannel, ConsumeMessage } from 'amqplib';
import { BATCH_BYTES_TARGET, Pump } from '#concurrency';
import { HOUR_MS } from '#contracts';
import { createLog, OutageLog } from '#telemetry';
import { Acknowledger } from './acknowledger.js';
import { closeQuietly, type KeptChannel, type Link } from './link.js';
import { type Arrival, unpack } from './wire.js';

const PREFETCH_MESSAGES = 64;
const STORED_MESSAGES_MAX = PREFETCH_MESSAGES / 4;
const BATCH_PARCELS_TARGET = 500;
const IDLE_REST_MS = HOUR_MS;

/** After failing this long the consumer steps down, in case another replica can reach its database. */
const HOLD_MAX_MS = 8000;

const log = createLog('broker');

/** Stores a batch durably. It is given the same batch again after it throws. */
export type StoreBatch = (arrivals: Arrival[]) => Promise<unknown>;

/**
 * Drains one queue: a batch at a time, in delivery order, acknowledged only once stored. It never rejects or
 * cancels, since either lets later messages overtake; to give up or stop, it closes its channel.
 */
export class IntakeConsumer {
  private readonly channel: KeptChannel;
  private readonly outage: OutageLog;
  private draining: Pump | undefined;
  private acknowledger: Acknowledger | undefined;

  constructor(
    link: Link,
    private readonly queue: string,
    declare: (channel: ConfirmChannel) => Promise<void>,
    private readonly store: StoreBatch,
  ) {
    this.outage = new OutageLog(log, `storing messages from ${queue}`);
    this.channel = link.keep(`consuming ${queue}`, async (channel) => {
      await declare(channel);
      await this.consume(channel);
    });
  }

  get consuming(): boolean {
    return this.channel.current !== undefined;
  }

  async stop(): Promise<void> {
    await this.draining?.stop();
    this.acknowledger?.flush();
    await this.channel.stop();
  }

  private async consume(channel: ConfirmChannel): Promise<void> {
    const delivered: ConsumeMessage[] = [];
    const acknowledger = (this.acknowledger = new Acknowledger(channel, STORED_MESSAGES_MAX));
    const draining = (this.draining = new Pump(
      this.drainerOf(channel, delivered, acknowledger),
      this.outage,
    ));
    channel.once('close', () => void draining.stop());
    draining.start();

    await channel.prefetch(PREFETCH_MESSAGES);
    const onMessage = (message: ConsumeMessage | null): void => {
      // Null: the broker cancelled the consumer, as when the queue is deleted.
      if (message === null) return void closeQuietly(channel);
      delivered.push(message);
      return draining.wake();
    };
    // RabbitMQ 4 makes the consumer of highest priority the active one, so chance spreads shards over replicas.
    await channel.consume(this.queue, onMessage, { priority: randomInt(1_000_000) });
  }

  private drainerOf(
    channel: ConfirmChannel,
    delivered: ConsumeMessage[],
    acknowledger: Acknowledger,
  ): () => Promise<number> {
    let failingSinceMs: number | undefined;
    return async () => {
      const arrivals: Arrival[] = [];
      let [taken, bytes] = [0, 0];
      for (const { content, properties } of delivered) {
        if (arrivals.length >= BATCH_PARCELS_TARGET || bytes >= BATCH_BYTES_TARGET) break;
        for (const arrival of unpack(content, properties.contentType)) arrivals.push(arrival);
        taken += 1;
        bytes += content.length;
      }
      if (taken === 0) return IDLE_REST_MS;

      try {
        await this.store(arrivals);
      } catch (error) {
        failingSinceMs ??= performance.now();
        if (performance.now() - failingSinceMs > HOLD_MAX_MS) await closeQuietly(channel);
        throw error;
      }
      failingSinceMs = undefined;
      acknowledger.add(delivered.splice(0, taken));
      return 0;
    };
  }
}
