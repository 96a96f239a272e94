import { randomBytes, randomInt } from 'node:crypto';
import { BoundedLog } from '../core/bounded-log.js';
import { ChatMessages } from '../core/chat-messages.js';
import type { LimitOptions } from '../core/limit-options.js';
import { RecentMap } from '../core/recent-map.js';
import type { Runtime } from '../core/runtime.js';
import { SendGate } from '../core/send-gate.js';
import type { SentMessage } from '../core/types.js';
import { isJsonObject, type JsonObject } from '../http/exchange.js';
import { faultWording } from './answers.js';
import { TelegramFiles } from './files.js';
import { TelegramLimiter, type TelegramLimits } from './limits.js';
import { LongPoll } from './long-poll.js';
import { OpenQueries } from './open-queries.js';
import { asText } from './parameters.js';
import { PendingUpdates } from './pending-updates.js';
import { WebhookDelivery, type TelegramWebhook } from './webhook-delivery.js';

export interface TelegramBotOptions {
  name?: string;
  token?: string;
  /** Without a `secret`, one is generated. */
  webhook?: TelegramWebhook;
  limits?: LimitOptions<TelegramLimits>;
  /** Replaces Telegram's schedule. The last delay repeats; with none, nothing is retried. */
  retryDelaysMs?: readonly number[];
  /** Webhooks in flight: 40 unless given, and free of setWebhook's cap of 100. */
  maxConnections?: number;
  /** Makes getMe say that the bot cannot read all group messages. Off unless given. */
  privacyMode?: boolean;
  /** Replaces the 10 s to answer a checkout, and the 150 s to answer a button. */
  queryDeadlineMs?: number;
}

export interface AnsweredCallback {
  id: string;
  text: string;
  arrivedAtMs: number;
}

interface KnownMessage {
  chat: string;
  id: string;
  message: JsonObject;
  /** Only the bot's own messages have one. */
  sent?: SentMessage;
}

/** What Telegram knows about one bot. Its users and its API calls both work on this. */
export class TelegramBotState {
  privacyMode: boolean;
  readonly files = new TelegramFiles();
  readonly token: string;
  readonly user: { id: number; is_bot: true; first_name: string; username: string };
  readonly gate: SendGate;
  readonly limiter: TelegramLimiter;
  readonly pending: PendingUpdates;
  readonly delivery: WebhookDelivery;
  readonly poll: LongPoll;
  readonly runtime: Runtime;
  readonly queries: OpenQueries;
  readonly messages = new ChatMessages<KnownMessage>(({ chat, id }) => [chat, id]);
  readonly blockedChats = new RecentMap<boolean>();
  readonly migratedChats = new RecentMap<number>();
  readonly charges = new RecentMap<{ user: string; refunded: boolean }>();
  readonly answeredCallbacks: BoundedLog<AnsweredCallback>;
  readonly #lastMessageIds = new RecentMap<number>();
  /** Random, or a receiver that remembers ids would take a restarted simulator's updates for repeats. */
  #lastUpdateId = randomInt(1e8, 1.5e9);

  constructor(runtime: Runtime, options: TelegramBotOptions) {
    this.token = options.token ?? `${randomInt(1e9, 9e9)}:${randomBytes(26).toString('base64url')}`;
    const id = /^(\d+):[\w-]+$/.exec(this.token)?.[1];
    if (id === undefined) throw new RangeError('A Telegram token has the form <bot id>:<secret>');
    this.user = {
      id: Number(id),
      is_bot: true,
      first_name: 'Simulated bot',
      username: `simulated_${id}_bot`,
    };
    this.privacyMode = options.privacyMode ?? false;
    this.runtime = runtime;
    this.queries = new OpenQueries(options.queryDeadlineMs);
    this.gate = new SendGate(runtime, faultWording);
    this.limiter = new TelegramLimiter(options.limits);
    this.pending = new PendingUpdates(runtime);
    this.delivery = new WebhookDelivery(runtime, this.pending, options);
    this.poll = new LongPoll(this.pending);
    this.answeredCallbacks = new BoundedLog(runtime.recordMax);
  }

  setWebhook(webhook: TelegramWebhook | undefined, maxConnections?: number): void {
    if (webhook) this.poll.terminate('setWebhook request');
    this.delivery.setWebhook(webhook, maxConnections);
  }

  /** Reads the update itself, so that one made by hand counts too. */
  learn(update: JsonObject): void {
    this.queries.open(update, this.runtime.now());
    const [content] = Object.values(update).filter(isJsonObject);
    const message = isJsonObject(content?.message) ? content.message : content;
    if (!message?.message_id || !isJsonObject(message.chat)) return;
    const [chat, id] = [asText(message.chat.id), asText(message.message_id)];
    if (this.messages.get(chat, id)) return;
    this.messages.put({ chat, id, message });
    if (isJsonObject(message.successful_payment) && message.successful_payment.currency === 'XTR') {
      const user = isJsonObject(message.from) ? asText(message.from.id) : chat;
      this.charges.set(asText(message.successful_payment.telegram_payment_charge_id), {
        user,
        refunded: false,
      });
    }
  }

  nextUpdateId(): number {
    this.#lastUpdateId = Math.max(this.#lastUpdateId, this.pending.highestId) + 1;
    return this.#lastUpdateId;
  }

  nextMessageId(chat: string): number {
    const id = (this.#lastMessageIds.get(chat) ?? 0) + 1;
    this.#lastMessageIds.set(chat, id);
    return id;
  }
}
