import { SimulatedBot } from '../core/simulated-bot.js';
import type { Actor, Delivery, Payload, PressInput, SayInput, WebhookAnswer } from '../core/types.js';
import type { WebhookUrl } from '../http/webhook-client.js';
import type { DiscordBotState } from './bot-state.js';
import type { InteractionDelivery } from './interaction-delivery.js';
import {
  commandInteraction,
  componentInteraction,
  discordChatOf,
  pingInteraction,
  type DiscordInteraction,
} from './interactions.js';

export class DiscordBot extends SimulatedBot<DiscordInteraction> {
  readonly channel = 'discord';
  readonly applicationId: string;
  readonly token: string;
  readonly publicKey: string;
  readonly privateKey: string;
  readonly #state: DiscordBotState;
  readonly #delivery: InteractionDelivery;

  constructor(name: string, state: DiscordBotState, delivery: InteractionDelivery) {
    super(name, state.gate);
    this.#state = state;
    this.#delivery = delivery;
    this.applicationId = state.applicationId;
    this.token = state.token;
    this.publicKey = state.key.publicKeyHex;
    this.privateKey = state.key.seedHex;
  }

  get webhookUrl(): WebhookUrl | undefined {
    return this.#state.webhookUrl;
  }

  set webhookUrl(url: WebhookUrl | undefined) {
    this.#state.webhookUrl = url;
  }

  get pendingCount(): number {
    return this.#delivery.pendingCount;
  }

  /** Sends that `enforce_nonce` answered with an earlier message. They are not on record. */
  get deduplicatedCount(): number {
    return this.#state.deduplicatedCount;
  }

  ping(): Delivery<DiscordInteraction> {
    return this.post(pingInteraction(this.#state));
  }

  chatOf(actor: Actor): string {
    return discordChatOf(actor);
  }

  protected messageEvent(input: SayInput): DiscordInteraction {
    return commandInteraction(this.#state, input);
  }

  protected buttonEvent(input: PressInput): DiscordInteraction {
    return componentInteraction(this.#state, input);
  }

  protected deliver(payload: Payload): Promise<WebhookAnswer> {
    return this.#delivery.deliver(payload);
  }

  protected deliverForged(payload: Payload): Promise<WebhookAnswer> {
    return this.#delivery.deliverForged(payload);
  }
}
