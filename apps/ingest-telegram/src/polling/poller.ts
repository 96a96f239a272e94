import {
  adapterFor,
  backoffMs,
  readTelegramAnswer,
  TELEGRAM_ALLOWED_UPDATES,
  telegramRequest,
} from '#channels';
import { Pump } from '#concurrency';
import { HOUR_MS, isRecord, MIB, type TelegramBot } from '#contracts';
import type { PlatformClient } from '#egress';
import { mergeReceptions, type Receiver, strayIfOverLimits } from '#ingest';
import type { OptionalRedis } from '#redis';
import { Refusal } from '#service';
import { createLog, Gauge, OutageLog, postTroubles } from '#telemetry';
import { Leadership } from './leadership.js';

const LONG_POLL_SECONDS = 25;
/** The most that Telegram gives at once. */
const PAGE_UPDATES = 100;
const UPDATES_BYTES_MAX = 32 * MIB;
/** Far above the limit for one update, which is applied to each by itself. */
const UPDATES_DEPTH_MAX = 1000;
const RETRY_DELAY_MS = 3000;
/** Each try of a refused token counts as one of the 20 new tokens a minute that the whole address may bring. */
const REFUSED_TOKEN_BACKOFF = { firstMs: RETRY_DELAY_MS, factor: 2, maxMs: HOUR_MS };
/** Short, since each poll also looks for checkouts, which pass a full backlog and have 10 s. */
const FULL_BACKLOG_REST_MS = 1000;
const FOLLOWER_REST_MS = 60_000;

/** Keeps a server that answers an empty poll at once from being asked in a tight loop. */
const EMPTY_POLL_MIN_MS = 100;

const log = createLog('ingest-telegram');
const failing = new Gauge('relevo_polling_failing', 'Polled bots whose last poll failed', [
  'tenant_id',
  'bot_id',
  'reason',
]);

/** Long-polls one bot while this replica leads it. Telegram hears an offset only after the updates are stored. */
export class Poller {
  private readonly pump: Pump;
  private readonly leadership: Leadership;
  private inFlight = new AbortController();
  private offset: number | undefined;
  /** Answers in a row that refused the token. */
  private refusals = 0;

  constructor(
    public bot: TelegramBot,
    private readonly platforms: PlatformClient,
    private readonly receiver: Receiver,
    redis: OptionalRedis,
  ) {
    const outage = new OutageLog(log, `polling Telegram for ${bot.id}`);
    this.pump = new Pump(
      () => this.poll(),
      {
        failed: (error) => {
          outage.failed(error);
          this.report(this.refusals > 0 ? 'invalid_token' : 'failing');
        },
        succeeded: () => {
          outage.succeeded();
          this.report(undefined);
        },
      },
      () => backoffMs(REFUSED_TOKEN_BACKOFF, this.refusals),
    );
    this.leadership = new Leadership(redis, `relevo:poller:${bot.id}`, () => {
      this.inFlight.abort();
      this.offset = undefined;
      this.pump.wake();
    });
    this.pump.start();
  }

  async stop(): Promise<void> {
    const stopped = this.pump.stop();
    this.inFlight.abort();
    await stopped;
    this.report(undefined);
    await this.leadership.resign();
  }

  private report(reason: string | undefined): void {
    const { id: bot_id, tenant: tenant_id } = this.bot;
    const failures = reason === undefined ? [] : [{ tenant_id, bot_id, reason }];
    postTroubles(
      this,
      failures.map((failure) => ({ kind: 'polling_failing', stage: 'ingest', ...failure })),
    );
    failing.report(
      this,
      failures.map((labels) => [labels, 1]),
    );
  }

  private async poll(): Promise<number> {
    if (!this.leadership.leading) return FOLLOWER_REST_MS;
    const startedAtMs = performance.now();
    const { signal } = (this.inFlight = new AbortController());
    const params = {
      offset: this.offset,
      limit: PAGE_UPDATES,
      timeout: LONG_POLL_SECONDS,
      allowed_updates: TELEGRAM_ALLOWED_UPDATES,
    };
    const request = telegramRequest(this.bot, 'getUpdates', params);
    const response = await this.platforms.call(this.bot, request, {
      signal,
      answerBytesMax: UPDATES_BYTES_MAX,
      nestingDepthMax: UPDATES_DEPTH_MAX,
    });
    if (signal.aborted) return 0;
    if (response.kind !== 'answered') throw new Error(response.detail);

    const answer = readTelegramAnswer(response);
    const isRefused = !answer.ok && (response.status === 401 || /logged out/i.test(answer.detail));
    this.refusals = isRefused ? this.refusals + 1 : 0;
    if (!answer.ok) {
      if (answer.detail.includes('webhook is active')) return this.removeWebhook(signal);
      if (answer.retryAfterMs) return answer.retryAfterMs;
      throw new Error(answer.detail);
    }

    const updates: unknown[] = Array.isArray(answer.result) ? answer.result : [];
    if (!(await this.keep(updates))) return FULL_BACKLOG_REST_MS;
    // The last id, not the highest ever seen: after a quiet week Telegram starts again from a random one.
    const last = updates.at(-1);
    this.offset = isRecord(last) && typeof last.update_id === 'number' ? last.update_id + 1 : undefined;
    return this.offset === undefined ? EMPTY_POLL_MIN_MS - (performance.now() - startedAtMs) : 0;
  }

  /** Returns false if a full backlog refused some. */
  private async keep(updates: unknown[]): Promise<boolean> {
    const { bot } = this;
    const receptions = updates.map(
      (update) =>
        strayIfOverLimits(JSON.stringify(update)) ?? adapterFor('telegram').receive(bot, update, Date.now()),
    );
    try {
      // A checkout or a payment may lie behind a full page, and cannot be seen until that is confirmed.
      if (updates.length >= PAGE_UPDATES) await this.receiver.store(bot, mergeReceptions(receptions));
      else await this.receiver.keep(bot, mergeReceptions(receptions));
      return true;
    } catch (error) {
      if (error instanceof Refusal && error.kind === 'too_many') return false;
      throw error;
    }
  }

  private async removeWebhook(signal: AbortSignal): Promise<number> {
    log.warn('removing the webhook of a bot in polling mode', {
      tenant_id: this.bot.tenant,
      bot_id: this.bot.id,
    });
    const response = await this.platforms.call(this.bot, telegramRequest(this.bot, 'deleteWebhook', {}), {
      signal,
    });
    if (signal.aborted) return 0;
    const answer =
      response.kind === 'answered' ? readTelegramAnswer(response) : { ok: false, detail: response.detail };
    if (!answer.ok) throw new Error(`its webhook could not be removed: ${answer.detail}`);
    return 0;
  }
}
