import { randomBytes } from 'node:crypto';
import { serialise } from '../core/deliveries.js';
import { SimulatedBot } from '../core/simulated-bot.js';
import type { Actor, Payload, PostOptions, PressInput, SayInput, WebhookAnswer } from '../core/types.js';
import { isJsonObject, parseJson } from '../http/exchange.js';
import type { WebhookUrl } from '../http/webhook-client.js';
import type { AnsweredCallback, TelegramBotState } from './bot-state.js';
import { asText } from './parameters.js';
import { traitsOf } from './update-kinds.js';
import { callbackUpdate, messageUpdate, telegramChatOf, type TelegramUpdate } from './updates.js';
import type { TelegramWebhook } from './webhook-delivery.js';

export class TelegramBot extends SimulatedBot<TelegramUpdate> {
  readonly channel = 'telegram';
  readonly token: string;
  readonly username: string;
  readonly #state: TelegramBotState;
  #secret = newSecret();

  constructor(name: string, state: TelegramBotState) {
    super(name, state.gate);
    this.#state = state;
    this.token = state.token;
    this.username = state.user.username;
  }

  /** Also reflects setWebhook and deleteWebhook. Without one, updates wait for getUpdates. */
  get webhook(): TelegramWebhook | undefined {
    return this.#state.delivery.webhook;
  }

  set webhook(webhook: TelegramWebhook | undefined) {
    this.#secret = webhook?.secret ?? this.webhookSecret;
    this.#state.setWebhook(webhook && { url: webhook.url, secret: this.#secret });
  }

  /** The secret in force, or the one that a URL set later will get. */
  get webhookSecret(): string {
    return this.webhook?.secret ?? this.#secret;
  }

  get webhookUrl(): WebhookUrl | undefined {
    return this.webhook?.url;
  }

  set webhookUrl(url: WebhookUrl | undefined) {
    this.webhook = url === undefined ? undefined : { url };
  }

  get privacyMode(): boolean {
    return this.#state.privacyMode;
  }

  set privacyMode(enabled: boolean) {
    this.#state.privacyMode = enabled;
  }

  get pendingCount(): number {
    return this.#state.pending.count;
  }

  get answeredCallbacks(): readonly AnsweredCallback[] {
    return this.#state.answeredCallbacks.entries;
  }

  /** For an update made by hand and sent with `post`. */
  nextUpdateId(): number {
    return this.#state.nextUpdateId();
  }

  chatOf(actor: Actor): string {
    return telegramChatOf(actor);
  }

  protected messageEvent(input: SayInput): TelegramUpdate {
    return messageUpdate(this.#state, input);
  }

  protected buttonEvent(input: PressInput): TelegramUpdate {
    return callbackUpdate(this.#state, input);
  }

  protected deliver(payload: Payload, { once }: PostOptions): Promise<WebhookAnswer> {
    const update = typeof payload === 'string' ? parseJson(payload) : payload;
    if (isJsonObject(update) && isJsonObject(update.callback_query)) {
      this.#state.callbackQueries.set(asText(update.callback_query.id), true);
    }
    const json = serialise(payload);
    return once ? this.#state.delivery.postOnce(json) : this.#state.pending.add(traitsOf(update), json);
  }

  protected deliverForged(payload: Payload): Promise<WebhookAnswer> {
    return this.#state.delivery.postOnce(serialise(payload), newSecret());
  }
}

function newSecret(): string {
  return randomBytes(24).toString('base64url');
}
