import { InvalidInputError } from '../core/deliveries.js';
import { SimulatedBot } from '../core/simulated-bot.js';
import type {
  Actor,
  Delivery,
  Id,
  Payload,
  PostOptions,
  PressInput,
  SayInput,
  WebhookAnswer,
} from '../core/types.js';
import type { WebhookUrl } from '../http/webhook-client.js';
import type { WhatsAppAppState } from './app-state.js';
import { userKey } from './identity.js';
import {
  buttonReply,
  messagesNotification,
  textMessage,
  whatsAppChatOf,
  type InboundMessage,
  type WhatsAppNotification,
} from './notifications.js';

const BATCH_MESSAGES_MAX = 1000;

export class WhatsAppApp extends SimulatedBot<WhatsAppNotification> {
  readonly channel = 'whatsapp';
  readonly appSecret: string;
  readonly verifyToken: string;
  readonly numbers: WhatsAppAppState['numbers'];
  readonly #state: WhatsAppAppState;
  readonly #now: () => number;

  constructor(name: string, state: WhatsAppAppState, now: () => number) {
    super(name, state.gate);
    this.#state = state;
    this.#now = now;
    this.appSecret = state.appSecret;
    this.verifyToken = state.verifyToken;
    this.numbers = state.numbers;
  }

  get webhookUrl(): WebhookUrl | undefined {
    return this.#state.delivery.url;
  }

  set webhookUrl(url: WebhookUrl | undefined) {
    this.#state.delivery.url = url;
  }

  get statuses(): boolean {
    return this.#state.statuses;
  }

  set statuses(enabled: boolean) {
    this.#state.statuses = enabled;
  }

  get pendingCount(): number {
    return this.#state.delivery.pendingCount;
  }

  /** Many messages in one POST. */
  sayAll(inputs: readonly SayInput[]): Delivery<WhatsAppNotification> {
    if (inputs.length > BATCH_MESSAGES_MAX) {
      throw new InvalidInputError(`One WhatsApp webhook holds at most ${BATCH_MESSAGES_MAX} messages`);
    }
    return this.post(this.#receive(inputs.map((input) => textMessage(this.#state, input))));
  }

  /** `ok` when the receiver echoes the challenge. */
  handshake(verifyToken = this.verifyToken): Promise<WebhookAnswer> {
    return this.#state.delivery.handshake(verifyToken);
  }

  chatOf(actor: Actor): string {
    return whatsAppChatOf(actor);
  }

  protected override chatKey(chat: Id): string {
    return userKey(chat);
  }

  protected messageEvent(input: SayInput): WhatsAppNotification {
    return this.#receive([textMessage(this.#state, input)]);
  }

  protected buttonEvent(input: PressInput): WhatsAppNotification {
    return this.#receive([buttonReply(this.#state, input)]);
  }

  protected deliver(payload: Payload, { once }: PostOptions): Promise<WebhookAnswer> {
    return this.#state.delivery.deliver(payload, once);
  }

  protected deliverForged(payload: Payload): Promise<WebhookAnswer> {
    return this.#state.delivery.deliverForged(payload);
  }

  #receive(messages: InboundMessage[]): WhatsAppNotification {
    const nowMs = this.#now();
    for (const { number } of messages) this.#state.limiter.countInbound(number.phoneNumberId, nowMs);
    return messagesNotification(messages);
  }
}
