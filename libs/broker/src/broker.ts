import type { Channel } from 'amqplib';
import { IntakeConsumer, type StoreBatch } from './intake-consumer.js';
import { closeQuietly, type KeptChannel, Link } from './link.js';
import { Publisher } from './publisher.js';
import {
  agreeOnShardCount,
  CONFIG_EXCHANGE,
  declareConfigExchange,
  declareQueue,
  type QueuedExchange,
  queuesOf,
  shardOf,
} from './topology.js';

/** The process's two connections to RabbitMQ. Neither needs the broker to be up in order to start. */
export class Broker {
  readonly publisher: Publisher;
  readonly consuming: Link;

  constructor(
    url: string,
    readonly shardCount: number,
  ) {
    this.publisher = new Publisher(url, shardCount);
    this.consuming = new Link(url, 'consuming');
  }

  shardOf(lane: string): number {
    return shardOf(lane, this.shardCount);
  }

  drain(exchange: QueuedExchange, store: StoreBatch): IntakeConsumer[] {
    return queuesOf(exchange, this.shardCount).map((queue) => {
      const declare = async (channel: Channel): Promise<void> => {
        await agreeOnShardCount(channel, this.shardCount);
        await declareQueue(channel, exchange, queue);
      };
      return new IntakeConsumer(this.consuming, queue.name, declare, store);
    });
  }

  announceConfigChange(revision: string): void {
    this.publisher.notify(CONFIG_EXCHANGE, '', { version: 1, revision });
  }

  /** Also calls `listener` after every reconnection, since a change may have been announced meanwhile. */
  onConfigChange(listener: () => void): KeptChannel {
    const subscribe = async (channel: Channel): Promise<void> => {
      await declareConfigExchange(channel);
      const { queue } = await channel.assertQueue('', { exclusive: true, autoDelete: true, durable: false });
      await channel.bindQueue(queue, CONFIG_EXCHANGE, '');
      await channel.consume(queue, (message) => (message ? listener() : void closeQuietly(channel)), {
        noAck: true,
      });
    };
    return this.consuming.keep('following configuration changes', subscribe, listener);
  }

  async close(): Promise<void> {
    await Promise.all([this.consuming.close(), this.publisher.link.close()]);
  }
}
