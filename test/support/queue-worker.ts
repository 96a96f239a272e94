import { type ConfirmChannel, connect, type ConsumeMessage, type Options } from 'amqplib';
import type { HandlerEvent } from '#contracts';
import { withChannel } from './clean-slate.js';
import { until } from './until.js';

export interface Delivery {
  event: HandlerEvent;
  message: ConsumeMessage;
  channel: ConfirmChannel;
  /** Resolves once the broker has the answer. Text is sent as it is. */
  answer: (body?: object | string, headers?: object, options?: Options.Publish) => Promise<void>;
  ack: () => void;
}

/** What it returns is answered and acknowledged. With nothing, the delivery is the test's to settle. */
export type Work = (event: HandlerEvent, delivery: Delivery) => object | void | Promise<object | void>;

/** Undefined while there is no such queue. */
export function inspectQueue(amqpUrl: string, queue: string) {
  return withChannel(amqpUrl, (channel) => channel.checkQueue(queue)).catch(() => undefined);
}

export async function startWorker(amqpUrl: string, queue: string, work: Work, prefetch = 16) {
  await until(`${queue} exists`, () => inspectQueue(amqpUrl, queue), { intervalMs: 100 });
  const connection = (await connect(amqpUrl, { noDelay: true })).on('error', () => undefined);
  const channel = (await connection.createConfirmChannel()).on('error', () => undefined);
  const deliveries: Delivery[] = [];

  const take = async (message: ConsumeMessage) => {
    const { replyTo, correlationId } = message.properties;
    const delivery: Delivery = {
      event: JSON.parse(message.content.toString()),
      message,
      channel,
      async answer(body = '', headers = {}, options = {}) {
        const content = Buffer.from(typeof body === 'string' ? body : JSON.stringify(body));
        channel.publish('relevo.answers', replyTo, content, { correlationId, headers, ...options });
        await channel.waitForConfirms();
      },
      ack: () => channel.ack(message),
    };
    deliveries.push(delivery);
    const answer = await work(delivery.event, delivery);
    // A test may have stopped the worker or the broker meanwhile.
    if (answer)
      await (async () => delivery.answer(answer).then(() => delivery.ack()))().catch(() => undefined);
  };
  await channel.prefetch(prefetch);
  await channel.consume(queue, (message) => void (message && take(message)));

  return {
    deliveries,
    taken: async (count = 1) => {
      await until(`a worker of ${queue} has taken ${count}`, () => deliveries.length >= count);
      return deliveries[count - 1];
    },
    stop: () => connection.close().catch(() => undefined),
  };
}
