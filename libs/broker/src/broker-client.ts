import { randomUUID } from 'node:crypto';
import { ClientProxy, type ReadPacket, type WritePacket } from '@nestjs/microservices';
import type { Channel, ConsumeMessage } from 'amqplib';
import { firstValueFrom } from 'rxjs';
import { UnavailableError } from '#concurrency';
import { parseJson } from '#contracts';
import type { Broker } from './broker.js';
import type { KeptChannel } from './link.js';
import {
  REQUEST_QUEUE_ARGUMENTS,
  REQUEST_TIMEOUT_MS,
  requestQueueOf,
  type RpcReply,
  type RpcRequest,
} from './rpc.js';

const DIRECT_REPLY_TO = 'amq.rabbitmq.reply-to';

/** The asking half of request-reply. Every failure is an `UnavailableError`. */
export class BrokerClient extends ClientProxy {
  private readonly channel: KeptChannel;
  private readonly awaitingReply = new Map<string, { pieces: Buffer[]; settle: (reply: RpcReply) => void }>();

  /** `patterns` are those that will be asked for: their queues hold requests while the other side starts. */
  constructor(
    private readonly broker: Broker,
    patterns: string[],
    onReady?: () => void,
  ) {
    super();
    const setUp = async (channel: Channel): Promise<void> => {
      for (const pattern of patterns)
        await channel.assertQueue(requestQueueOf(pattern), { arguments: REQUEST_QUEUE_ARGUMENTS });
      await channel.consume(DIRECT_REPLY_TO, (message) => message && this.receive(message), { noAck: true });
    };
    this.channel = broker.publisher.link.keep('asking other services', setUp, onReady);
  }

  ask<Answer, Question = unknown>(pattern: string, question: Question): Promise<Answer> {
    return firstValueFrom(this.send<Answer, Question>(pattern, question));
  }

  connect(): Promise<void> {
    return Promise.resolve();
  }

  close(): Promise<void> {
    return this.channel.stop();
  }

  unwrap<Unwrapped>(): Unwrapped {
    return this.broker as Unwrapped;
  }

  protected publish(
    { pattern, data }: ReadPacket<unknown>,
    callback: (packet: WritePacket) => void,
  ): () => void {
    const correlationId = randomUUID();
    const fail = (cause: string): void =>
      callback({ err: new UnavailableError(`${pattern}: ${cause}`), isDisposed: true });
    const timer = setTimeout(() => fail(`no answer within ${REQUEST_TIMEOUT_MS} ms`), REQUEST_TIMEOUT_MS);
    this.awaitingReply.set(correlationId, {
      pieces: [],
      settle: ({ response, error }) =>
        error === undefined ? callback({ response, isDisposed: true }) : fail(error),
    });

    const content = Buffer.from(JSON.stringify({ version: 1, data } satisfies RpcRequest));
    const options = { correlationId, replyTo: DIRECT_REPLY_TO, expiration: REQUEST_TIMEOUT_MS };
    const channel = this.broker.publisher.link.blocked ? undefined : this.channel.current;
    if (channel) channel.sendToQueue(requestQueueOf(String(pattern)), content, options);
    else fail('RabbitMQ is unreachable or blocked');

    return () => {
      clearTimeout(timer);
      this.awaitingReply.delete(correlationId);
    };
  }

  protected dispatchEvent<Result>(): Promise<Result> {
    return Promise.reject(new Error('Events are written to an outbox, not emitted'));
  }

  private receive({ content, properties }: ConsumeMessage): void {
    const awaited = this.awaitingReply.get(String(properties.correlationId));
    if (!awaited) return;
    awaited.pieces.push(content);
    if (properties.headers?.more) return;
    const reply = parseJson(Buffer.concat(awaited.pieces).toString());
    if (reply.ok) awaited.settle(reply.value as RpcReply);
  }
}
