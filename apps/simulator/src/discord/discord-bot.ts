import { toDelivery } from '../core/deliveries.js';
import { SimulatedBot } from '../core/simulated-bot.js';
import type { Actor, Delivery, Id, Payload, PressInput, SayInput, WebhookAnswer } from '../core/types.js';
import type { JsonObject } from '../http/exchange.js';
import type { WebhookUrl } from '../http/webhook-client.js';
import { discordChatOf, toSnowflake } from './actors.js';
import type { DiscordBotState } from './bot-state.js';
import type { EventDelivery } from './event-delivery.js';
import { DiscordGateway } from './gateway/gateway.js';
import { Close } from './gateway/protocol.js';
import type { InteractionDelivery } from './interaction-delivery.js';
import {
  autocompleteInteraction,
  commandInteraction,
  componentInteraction,
  modalInteraction,
  pingInteraction,
  type AutocompleteInput,
  type DiscordInteraction,
  type SubmitInput,
} from './interactions.js';
import { GLOBAL_SCOPE } from './management-routes.js';

export class DiscordBot extends SimulatedBot<DiscordInteraction> {
  readonly channel = 'discord';
  readonly applicationId: string;
  readonly token: string;
  readonly publicKey: string;
  readonly privateKey: string;
  readonly gateway: DiscordGateway;
  readonly #state: DiscordBotState;
  readonly #delivery: InteractionDelivery;
  readonly #events: EventDelivery;

  constructor(name: string, state: DiscordBotState, delivery: InteractionDelivery, events: EventDelivery) {
    super(name, state.gate);
    this.#state = state;
    this.#delivery = delivery;
    this.#events = events;
    this.applicationId = state.applicationId;
    this.token = state.token;
    this.publicKey = state.key.publicKeyHex;
    this.privateKey = state.key.seedHex;
    this.gateway = new DiscordGateway(state);
  }

  get webhookUrl(): WebhookUrl | undefined {
    return this.#state.webhookUrl;
  }

  set webhookUrl(url: WebhookUrl | undefined) {
    this.#state.webhookUrl = url;
  }

  get eventsUrl(): WebhookUrl | undefined {
    return this.#events.url;
  }

  set eventsUrl(url: WebhookUrl | undefined) {
    this.#events.url = url;
  }

  get pendingCount(): number {
    return this.#delivery.pendingCount + this.#events.pendingCount;
  }

  /** Sends that `enforce_nonce` answered with an earlier message. They are not on record. */
  get deduplicatedCount(): number {
    return this.#state.deduplicatedCount;
  }

  /** Answers of 401, 403 and 429. */
  get invalidCount(): number {
    return this.#state.gate.record.invalidCount;
  }

  /** Accepted replacements of a command list, in any scope. */
  get commandPutCount(): number {
    return this.#state.commandPutCount;
  }

  /** The registered commands: the guild's, or else the global ones. */
  commands(guild?: Id): JsonObject[] {
    return this.#state.commands.get(guild?.toString() ?? GLOBAL_SCOPE) ?? [];
  }

  addGuild(guild: Id): void {
    this.#state.places.addGuild(toSnowflake(guild, 'guild'));
  }

  /** Without a guild, the channel is a direct one. */
  addChannel(id: Id, guild?: Id): void {
    const place = guild === undefined ? {} : { guild: toSnowflake(guild, 'guild') };
    this.#state.places.addChannel(toSnowflake(id, 'channel'), place);
  }

  override revokeToken(): void {
    super.revokeToken();
    this.#state.sessions.endAll(Close.authenticationFailed);
  }

  ping(): Delivery<DiscordInteraction> {
    return this.post(pingInteraction(this.#state));
  }

  autocomplete(input: AutocompleteInput): Delivery<DiscordInteraction> {
    return this.post(autocompleteInteraction(this.#state, input));
  }

  submit(input: SubmitInput): Delivery<DiscordInteraction> {
    return this.post(modalInteraction(this.#state, input));
  }

  /** A webhook event, or without a type the PING that tests its URL. */
  event(type?: string, data: JsonObject = {}): Delivery<JsonObject> {
    const isPing = type === undefined;
    const content = isPing
      ? { type: 0 }
      : { type: 1, event: { type, timestamp: new Date().toISOString(), data } };
    const payload = { version: 1, application_id: this.applicationId, ...content };
    return toDelivery(payload, this.#events.deliver(payload, isPing));
  }

  /** Whether the user still sees the interaction's loading message. */
  isThinking({ payload }: { payload: { token: string } }): boolean {
    return this.#state.interactionsByToken.get(payload.token)?.original?.loading ?? false;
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
