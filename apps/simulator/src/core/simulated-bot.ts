import type { WebhookUrl } from '../http/webhook-client.js';
import { toDelivery } from './deliveries.js';
import type { FaultRule } from './faults.js';
import type { SendGate } from './send-gate.js';
import type { SentListener } from './send-record.js';
import type {
  Action,
  Actor,
  Channel,
  Delivery,
  Id,
  Payload,
  PostOptions,
  PressInput,
  Refusal,
  SayInput,
  SentMessage,
  WebhookAnswer,
} from './types.js';

/** One set of credentials on one platform, seen from the users' side. `Event` is its webhook's body. */
export abstract class SimulatedBot<Event extends object = object> {
  abstract readonly channel: Channel;
  readonly name: string;
  readonly #gate: SendGate;

  protected constructor(name: string, gate: SendGate) {
    this.name = name;
    this.#gate = gate;
  }

  abstract get webhookUrl(): WebhookUrl | undefined;
  abstract set webhookUrl(url: WebhookUrl | undefined);

  /** Events that are neither acknowledged nor given up. */
  abstract get pendingCount(): number;

  /** The chat in which replies to this actor are recorded. */
  abstract chatOf(actor: Actor): string;

  protected abstract messageEvent(input: SayInput): Event;
  protected abstract buttonEvent(input: PressInput): Event;
  protected abstract deliver(payload: Payload, options: PostOptions): Promise<WebhookAnswer>;
  protected abstract deliverForged(payload: Payload): Promise<WebhookAnswer>;

  /** The record's name for a chat, where a platform has several. */
  protected chatKey(chat: Id): string {
    return String(chat);
  }

  say(input: SayInput): Delivery<Event> {
    return this.post(this.messageEvent(input));
  }

  press(input: PressInput): Delivery<Event> {
    return this.post(this.buttonEvent(input));
  }

  /** Signs and sends any payload as it is. */
  post<P extends Payload>(payload: P, options: PostOptions = {}): Delivery<P> {
    return toDelivery(payload, this.deliver(payload, options));
  }

  /** Sends the very same event again. */
  repeat<P extends Payload>(delivery: Delivery<P>): Delivery<P> {
    return this.post(delivery.payload);
  }

  /** Sends an event with a well-formed but wrong signature, once. */
  forge(source: { payload: Payload } | SayInput | PressInput): Delivery {
    let payload: Payload;
    if ('payload' in source) payload = source.payload;
    else payload = 'value' in source ? this.buttonEvent(source) : this.messageEvent(source);
    return toDelivery(payload, this.deliverForged(payload));
  }

  /** The latest accepted sends, in order of arrival. */
  get sent(): readonly SentMessage[] {
    return this.#gate.record.sent.entries;
  }

  /** The latest accepted requests that show no message, reads aside. */
  get actions(): readonly Action[] {
    return this.#gate.record.actions.entries;
  }

  /** Of the latest send or action. */
  get sequence(): number {
    return this.#gate.record.sequence;
  }

  /** The latest refused requests, the throttled ones among them. */
  get refused(): readonly Refusal[] {
    return this.#gate.record.refused.entries;
  }

  get sentCount(): number {
    return this.#gate.record.sentCount;
  }

  get refusedCount(): number {
    return this.#gate.record.refusedCount;
  }

  get throttledCount(): number {
    return this.#gate.record.throttledCount;
  }

  sentTo(chat: Id): SentMessage[] {
    return [...this.#gate.record.sentTo(this.chatKey(chat))];
  }

  /** Returns the function that unsubscribes. */
  onSent(listener: SentListener): () => void {
    return this.#gate.record.onSent(listener);
  }

  inject(rule: FaultRule): void {
    this.#gate.faults.add({ ...rule, chat: rule.chat === undefined ? undefined : this.chatKey(rule.chat) });
  }

  clearFaults(): void {
    this.#gate.faults.clear();
  }

  revokeToken(): void {
    this.#gate.tokenRevoked = true;
  }

  restoreToken(): void {
    this.#gate.tokenRevoked = false;
  }
}
