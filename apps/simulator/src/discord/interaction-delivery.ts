import {
  givenUp,
  PENDING_EVENTS_MAX,
  serialise,
  STOPPED,
  TOO_MANY_PENDING,
  toWebhookAnswer,
  unixSeconds,
} from '../core/deliveries.js';
import type { Runtime } from '../core/runtime.js';
import { Slots } from '../core/slots.js';
import type { Payload, WebhookAnswer } from '../core/types.js';
import { isJsonObject, parseJson, type JsonObject } from '../http/exchange.js';
import type { Attempt } from '../http/webhook-client.js';
import type { DiscordBotOptions, DiscordBotState, OpenInteraction } from './bot-state.js';
import { InteractionType } from './interactions.js';
import { isRefusal, toDraft } from './message-body.js';
import { SigningKey } from './signing-key.js';
import { nextSnowflake } from './snowflake.js';

const ANSWER_DEADLINE_MS = 3000;
const TOKEN_LIFETIME_MS = 15 * 60_000;
const DEFAULT_MAX_CONNECTIONS = 256;

const Callback = {
  pong: 1,
  message: 4,
  loading: 5,
  silent: 6,
  update: 7,
  choices: 8,
  modal: 9,
  activity: 12,
};
const { pong, message, loading, silent, update, choices, modal, activity } = Callback;

const ALLOWED_CALLBACKS = new Map<unknown, unknown[]>([
  [InteractionType.ping, [pong]],
  [InteractionType.command, [message, loading, modal, activity]],
  [InteractionType.component, [message, loading, silent, update, modal, activity]],
  [InteractionType.autocomplete, [choices]],
  [InteractionType.modalSubmit, [message, loading, silent, update]],
]);

/** Posts each interaction once. Its token comes alive only with a valid answer inside the deadline. */
export class InteractionDelivery {
  pendingCount = 0;
  readonly #runtime: Runtime;
  readonly #bot: DiscordBotState;
  readonly #connections: Slots;
  readonly #answerDeadlineMs: number;
  readonly #tokenLifetimeMs: number;

  constructor(runtime: Runtime, bot: DiscordBotState, options: DiscordBotOptions) {
    this.#runtime = runtime;
    this.#bot = bot;
    this.#connections = new Slots(options.maxConnections ?? DEFAULT_MAX_CONNECTIONS);
    this.#answerDeadlineMs = options.answerDeadlineMs ?? ANSWER_DEADLINE_MS;
    this.#tokenLifetimeMs = options.tokenLifetimeMs ?? TOKEN_LIFETIME_MS;
  }

  async deliver(payload: Payload): Promise<WebhookAnswer> {
    if (this.pendingCount >= PENDING_EVENTS_MAX) return givenUp(TOO_MANY_PENDING);
    const parsed = typeof payload === 'string' ? parseJson(payload) : payload;
    const interaction = isJsonObject(parsed) ? parsed : {};
    const open = this.#open(interaction);
    const json = serialise(payload);

    this.pendingCount++;
    const attempt = await this.#connections.run(() => this.#post(json, this.#bot.key));
    this.pendingCount--;
    if (attempt.status !== 200) {
      return this.#runtime.stopped ? givenUp(STOPPED, 1, attempt) : toWebhookAnswer(attempt, false);
    }
    const error = this.#acknowledge(interaction, open, isJsonObject(attempt.body) ? attempt.body : {});
    return toWebhookAnswer({ ...attempt, error }, error === undefined);
  }

  async deliverForged(payload: Payload): Promise<WebhookAnswer> {
    const attempt = await this.#post(serialise(payload), new SigningKey());
    return toWebhookAnswer(attempt, attempt.status >= 200 && attempt.status < 300);
  }

  #open({ token, channel_id, channel }: JsonObject): OpenInteraction {
    const known = typeof token === 'string' && this.#bot.interactionsByToken.get(token);
    if (known) return known;
    const chat = channel_id ?? (isJsonObject(channel) && channel.id);
    const open = {
      chat: typeof chat === 'string' ? chat : '',
      expiresAtMs: this.#runtime.now() + this.#tokenLifetimeMs,
    };
    if (typeof token === 'string') this.#bot.interactionsByToken.set(token, open);
    return open;
  }

  #post(json: string, key: SigningKey): Promise<Attempt> {
    const timestamp = String(unixSeconds());
    const headers = {
      'content-type': 'application/json',
      'user-agent': 'Discord-Interactions/1.0',
      'x-signature-timestamp': timestamp,
      'x-signature-ed25519': key.signHex(timestamp + json),
    };
    const url = this.#bot.webhookUrl;
    return this.#runtime.webhooks.attempt({ url, headers, body: json, timeoutMs: this.#answerDeadlineMs });
  }

  /** Returns what is wrong with the callback, if anything. */
  #acknowledge(
    interaction: JsonObject,
    open: OpenInteraction,
    { type, data }: JsonObject,
  ): string | undefined {
    const allowed = ALLOWED_CALLBACKS.get(interaction.type) ?? Object.values(Callback);
    if (!allowed.includes(type)) return `The answer must be JSON with a type among ${allowed.join(', ')}`;

    let messageId: unknown = nextSnowflake();
    if (type === silent || type === update)
      messageId = isJsonObject(interaction.message) && interaction.message.id;
    if (typeof messageId !== 'string') return 'Callbacks 6 and 7 need an interaction with a message';

    const draft =
      (type === message || type === update) && toDraft(data, type === message ? 'create' : 'edit');
    if (draft && isRefusal(draft)) return draft.refusal?.description;
    // An interaction has one first answer; the answer to a repeat changes nothing.
    if (open.original) return undefined;
    open.original = { id: messageId, loading: type === loading };
    const arrivedAtMs = this.#runtime.now();
    if (draft) this.#bot.publish(draft, { chat: open.chat, via: 'original', messageId, arrivedAtMs });
    return undefined;
  }
}
