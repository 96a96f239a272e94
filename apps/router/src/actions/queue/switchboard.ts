import { randomUUID } from 'node:crypto';
import type { ConfirmChannel, ConsumeMessage, Message } from 'amqplib';
import { type Broker, closeQuietly, type KeptChannel, type Link } from '#broker';
import { within } from '#concurrency';
import { answerQueueOf, declareAnswerQueue } from './topology.js';

const PREFETCH_MESSAGES = 256;
const START_MS = 5000;

/** The wire format's version. The event's own is in its body. */
export const WIRE_VERSION = 1;

export interface Call {
  address: string;
  eventId: string;
  body: string;
  traceparent: string;
  /** The broker withdraws the event if no worker has it by then. */
  takeWithinMs: number;
  timeoutMs: number;
}

export interface CallEnd {
  /** A worker's answer, or the event itself, withdrawn. */
  message?: Message;
  elapsedMs: number;
  /** The broker failed during the call, so silence says nothing of the workers. */
  isDisturbed: boolean;
}

interface OpenCall {
  address: string;
  end(message?: Message): void;
  fail(): void;
}

/**
 * Puts events in workers' queues and pairs them with what comes back. Each call has a random id that only its own
 * queue is shown, and that is good once: whatever is late, repeated or made up matches nothing.
 */
export class Switchboard {
  /** Apart from the process's other connections, since it reads what workers wrote. */
  readonly link: Link;
  /** Resolves once it is first available, or has had its time. Until then, being unavailable is no outage. */
  readonly started: Promise<unknown>;
  private readonly routerId = randomUUID();
  private readonly calls = new Map<string, OpenCall>();
  private readonly listening: KeptChannel;
  private readonly publishing: KeptChannel;
  private connections = 0;

  constructor(
    private readonly broker: Broker,
    onReady: () => void,
  ) {
    this.link = broker.connect('workers');
    this.listening = this.link.keep("hearing workers' answers", (channel) => this.listen(channel), onReady);
    this.publishing = broker.publisher.link.keep('giving events to workers', (channel) => {
      channel.on('return', ({ properties }: Message) =>
        this.calls.get(String(properties.correlationId))?.fail(),
      );
      return Promise.resolve();
    });
    const opening = Promise.all([this.listening.untilSetUp(), this.publishing.untilSetUp()]);
    this.started = within(START_MS, 'RabbitMQ', opening).catch(() => undefined);
  }

  get available(): boolean {
    return Boolean(this.listening.current && this.publishing.current) && !this.broker.publisher.link.blocked;
  }

  isCalling(address: string): boolean {
    return [...this.calls.values()].some((call) => call.address === address);
  }

  call({ address, eventId, body, traceparent, takeWithinMs, timeoutMs }: Call): Promise<CallEnd> {
    const [correlationId, startedAtMs, connections] = [randomUUID(), performance.now(), this.connections];
    let isConfirmed = false;
    return new Promise((resolve) => {
      const end = (message?: Message): void => {
        clearTimeout(timer);
        this.calls.delete(correlationId);
        const isDisturbed = !isConfirmed || !this.available || connections !== this.connections;
        resolve({ message, elapsedMs: performance.now() - startedAtMs, isDisturbed });
      };
      const fail = (): void => {
        isConfirmed = false;
        end();
      };
      // After a stall, timers run before sockets are read: let an answer that has already arrived win.
      const timer = setTimeout(() => setImmediate(() => end()), timeoutMs);
      this.calls.set(correlationId, { address, end, fail });

      const options = {
        persistent: true,
        mandatory: true,
        contentType: 'application/json',
        messageId: eventId,
        correlationId,
        replyTo: this.routerId,
        expiration: takeWithinMs,
        headers: { version: WIRE_VERSION, traceparent },
      };
      const confirm = (error: unknown): void => (error ? fail() : void (isConfirmed = true));
      try {
        if (this.publishing.current)
          this.publishing.current.sendToQueue(address, Buffer.from(body), options, confirm);
        else fail();
      } catch {
        // The channel is closing.
        fail();
      }
    });
  }

  async close(): Promise<void> {
    const wasListening = this.listening.current !== undefined;
    await Promise.all([this.listening.stop(), this.publishing.stop()]);
    // Failing that, it expires.
    if (wasListening)
      await this.link
        .borrow((channel) => channel.deleteQueue(answerQueueOf(this.routerId)))
        .catch(() => undefined);
  }

  private async listen(channel: ConfirmChannel): Promise<void> {
    this.connections += 1;
    const onMessage = (message: ConsumeMessage | null): void => {
      if (!message) return void closeQuietly(channel);
      this.calls.get(String(message.properties.correlationId))?.end(message);
      try {
        channel.ack(message);
      } catch {
        // The channel is closing, and the message will match nothing when it comes again.
      }
    };
    await declareAnswerQueue(channel, this.routerId);
    await channel.prefetch(PREFETCH_MESSAGES);
    await channel.consume(answerQueueOf(this.routerId), onMessage);
  }
}
