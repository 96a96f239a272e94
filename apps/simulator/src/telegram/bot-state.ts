import { randomBytes, randomInt } from 'node:crypto';
import { BoundedLog } from '../core/bounded-log.js';
import type { LimitOptions } from '../core/limit-options.js';
import { RecentMap } from '../core/recent-map.js';
import type { Runtime } from '../core/runtime.js';
import { SendGate } from '../core/send-gate.js';
import { faultWording } from './answers.js';
import { TelegramFiles } from './files.js';
import { TelegramLimiter, type TelegramLimits } from './limits.js';
import { LongPoll } from './long-poll.js';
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
}

export interface AnsweredCallback {
  id: string;
  text: string;
  arrivedAtMs: number;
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
  readonly callbackQueries = new RecentMap<true>();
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
