import { applyDecorators, Catch, type RpcExceptionFilter, UseFilters } from '@nestjs/common';
import {
  type CustomTransportStrategy,
  EventPattern,
  type MessageHandler,
  MessagePattern,
  Server,
} from '@nestjs/microservices';
import type { Channel, ConsumeMessage } from 'amqplib';
import { lastValueFrom, type Observable, throwError } from 'rxjs';
import { messageOf } from '#concurrency';
import type { Broker } from './broker.js';
import type { IntakeConsumer } from './intake-consumer.js';
import { closeQuietly, type KeptChannel } from './link.js';
import { piecesOf, REQUEST_QUEUE_ARGUMENTS, requestQueueOf, type RpcReply, type RpcRequest } from './rpc.js';
import { isQueued, type QueuedExchange } from './topology.js';

/** Nest would log each failure and replace it with "Internal server error"; the transport needs the cause. */
@Catch()
class PassOnFilter implements RpcExceptionFilter {
  catch(error: unknown): Observable<never> {
    return throwError(() => error);
  }
}

/** Marks the method that stores batches (`Arrival[]`) from an exchange's queues. */
export function Drains(exchange: QueuedExchange): MethodDecorator {
  return applyDecorators(EventPattern<string>(exchange), UseFilters(new PassOnFilter()));
}

/** Marks the method that answers requests for a pattern. */
export function Answers(pattern: string): MethodDecorator {
  return applyDecorators(MessagePattern(pattern), UseFilters(new PassOnFilter()));
}

/** Nest's own RabbitMQ transport dispatches message by message; this one dispatches batches, on our topology. */
export class BrokerTransport extends Server implements CustomTransportStrategy {
  private readonly consumers: IntakeConsumer[] = [];
  private readonly responders: KeptChannel[] = [];

  constructor(private readonly broker: Broker) {
    super();
  }

  listen(callback: () => void): void {
    for (const [pattern, handler] of this.messageHandlers) {
      if (isQueued(pattern)) {
        this.consumers.push(...this.broker.drain(pattern, (arrivals) => this.call(handler, arrivals)));
      } else {
        this.responders.push(
          this.broker.consuming.keep(`answering ${pattern}`, (channel) =>
            this.respond(channel, pattern, handler),
          ),
        );
      }
    }
    callback();
  }

  /** Requests are still answered: a handler that is running may need this process to check its key. */
  async stopDraining(): Promise<void> {
    await Promise.all(this.consumers.splice(0).map((consumer) => consumer.stop()));
  }

  async close(): Promise<void> {
    await Promise.all([
      this.stopDraining(),
      ...this.responders.splice(0).map((responder) => responder.stop()),
    ]);
  }

  on(): void {
    throw new Error('The transport has no events of its own');
  }

  unwrap<Unwrapped>(): Unwrapped {
    return this.broker as Unwrapped;
  }

  private async call(handler: MessageHandler, data: unknown): Promise<unknown> {
    return lastValueFrom(this.transformToObservable<unknown>(handler(data)), { defaultValue: undefined });
  }

  private async respond(channel: Channel, pattern: string, handler: MessageHandler): Promise<void> {
    const answer = async ({ content, properties }: ConsumeMessage): Promise<void> => {
      const reply: RpcReply = { version: 1 };
      try {
        reply.response = await this.call(handler, (JSON.parse(content.toString()) as RpcRequest).data);
      } catch (error) {
        reply.error = messageOf(error);
      }
      const correlationId = String(properties.correlationId);
      for (const piece of piecesOf(reply))
        this.broker.publisher.notify('', String(properties.replyTo), piece.content, {
          correlationId,
          headers: piece.headers,
        });
    };
    const { queue } = await channel.assertQueue(requestQueueOf(pattern), {
      arguments: REQUEST_QUEUE_ARGUMENTS,
    });
    // Answers leave on the other connection, which may open later: a request taken before then would get none.
    await this.broker.publisher.untilAbleToNotify();
    await channel.consume(queue, (message) => void (message ? answer(message) : closeQuietly(channel)), {
      noAck: true,
    });
  }
}
