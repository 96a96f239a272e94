import {
  givenUp,
  PENDING_EVENTS_MAX,
  STOPPED,
  TOO_MANY_PENDING,
  toWebhookAnswer,
} from '../core/deliveries.js';
import type { WebhookAnswer } from '../core/types.js';
import type { WebhookUrl } from '../http/webhook-client.js';
import type { DiscordBotOptions, DiscordBotState } from './bot-state.js';

const ANSWER_DEADLINE_MS = 3000;
/** Together, just under Discord's ten minutes. */
const RETRY_DELAYS_MS = [1000, 2000, 4000, 8000, 16_000, 32_000, 64_000, 128_000, 256_000];

/** Posts webhook events, each until it gets a 204 or the delays run out. */
export class EventDelivery {
  url: WebhookUrl | undefined;
  pendingCount = 0;
  readonly #bot: DiscordBotState;
  readonly #retryDelaysMs: readonly number[];

  constructor(bot: DiscordBotState, options: DiscordBotOptions) {
    this.#bot = bot;
    this.url = options.eventsUrl;
    this.#retryDelaysMs = options.eventRetryDelaysMs ?? RETRY_DELAYS_MS;
  }

  async deliver(payload: object, isPing: boolean): Promise<WebhookAnswer> {
    if (this.pendingCount >= PENDING_EVENTS_MAX) return givenUp(TOO_MANY_PENDING);
    const body = JSON.stringify(payload);
    this.pendingCount++;
    const answer = await this.#retry(body, isPing);
    this.pendingCount--;
    return answer;
  }

  async #retry(body: string, isPing: boolean): Promise<WebhookAnswer> {
    const { runtime, key } = this.#bot;
    for (let attempts = 1; ; attempts++) {
      const url = this.url ?? this.#bot.webhookUrl;
      const attempt = await runtime.webhooks.attempt({
        url,
        headers: key.headersFor(body),
        body,
        timeoutMs: ANSWER_DEADLINE_MS,
      });
      const ok = attempt.status === 204 && (!isPing || 'content-type' in attempt.headers);
      const delayMs = isPing ? undefined : this.#retryDelaysMs[attempts - 1];
      if (ok || delayMs === undefined) return toWebhookAnswer(attempt, ok, attempts);
      await runtime.pause(delayMs);
      if (runtime.stopped) return givenUp(STOPPED, attempts, attempt);
    }
  }
}
