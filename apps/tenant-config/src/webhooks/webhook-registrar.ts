import {
  type BeforeApplicationShutdown,
  Inject,
  Injectable,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { readTelegramAnswer, TELEGRAM_ALLOWED_UPDATES, telegramRequest } from '#channels';
import { Pump } from '#concurrency';
import { type Bot, deriveId, type TelegramBot } from '#contracts';
import { PlatformClient } from '#egress';
import { SETTINGS, type Settings } from '#settings';
import { createLog, OutageLog } from '#telemetry';
import { LiveConfig } from '#tenancy';
import { RegistrationsRepository } from './registrations.repository.js';

const CALLS_AT_ONCE = 4;
const RECHECK_INTERVAL_MS = 2000;
const RETRY_UNANSWERED_MS = 5000;
const RETRY_REFUSED_MS = 60_000;

const log = createLog('tenant-config');

function takesWebhooks(bot: Bot | undefined): bot is TelegramBot {
  return bot?.channel === 'telegram' && bot.mode === 'webhook';
}

/** Tells Telegram where each bot's updates go. It calls only on a change: a refused call can leave no webhook. */
@Injectable()
export class WebhookRegistrar implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly pump = new Pump(
    () => this.reconcile(),
    new OutageLog(log, 'registering Telegram webhooks'),
    1000,
  );
  private readonly stopping = new AbortController();
  private changes = 0;
  private syncedChanges = -1;

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly config: LiveConfig,
    private readonly platforms: PlatformClient,
    private readonly registrations: RegistrationsRepository,
  ) {}

  onApplicationBootstrap(): void {
    if (!this.settings.RELEVO_PUBLIC_URL) return;
    this.config.onChange(() => {
      this.changes += 1;
      this.pump.wake();
    });
    this.pump.start();
  }

  beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    return this.pump.stop();
  }

  private paramsOf(bot: TelegramBot): Record<string, unknown> {
    const url = `${this.settings.RELEVO_PUBLIC_URL?.replace(/\/+$/, '')}/webhooks/telegram/${bot.id}`;
    return {
      url,
      secret_token: bot.webhook_secret,
      allowed_updates: TELEGRAM_ALLOWED_UPDATES,
      max_connections: 100,
    };
  }

  private fingerprintOf(bot: TelegramBot): string {
    return deriveId(this.platforms.rootOf(bot), bot.token, JSON.stringify(this.paramsOf(bot)));
  }

  private async reconcile(): Promise<number> {
    const { changes } = this;
    if (!this.config.loaded) return RECHECK_INTERVAL_MS;
    if (changes !== this.syncedChanges) {
      const bots = [...this.config.bots].filter(takesWebhooks);
      await this.registrations.sync(
        bots.map((bot) => ({ botId: bot.id, tenantId: bot.tenant, fingerprint: this.fingerprintOf(bot) })),
      );
      this.syncedChanges = changes;
    }
    const due = await this.registrations.claimDue(CALLS_AT_ONCE);
    await Promise.all(due.map(({ bot_id, fingerprint }) => this.register(bot_id, fingerprint)));
    return due.length > 0 ? 0 : RECHECK_INTERVAL_MS;
  }

  private async register(botId: string, fingerprint: string): Promise<void> {
    const bot = this.config.bot(botId);
    if (!takesWebhooks(bot) || this.fingerprintOf(bot) !== fingerprint) {
      // Another replica wrote this row from a different copy of the configuration. They will agree in a moment.
      this.changes += 1;
      return this.registrations.record(botId, fingerprint, {
        error: 'the configuration is changing',
        retryInMs: RECHECK_INTERVAL_MS,
      });
    }
    const request = telegramRequest(bot, 'setWebhook', this.paramsOf(bot));
    const result = await this.platforms.call(bot, request, { signal: this.stopping.signal });
    const answer =
      result.kind === 'answered'
        ? readTelegramAnswer(result)
        : { ok: false as const, detail: result.detail, retryAfterMs: RETRY_UNANSWERED_MS };

    const fields = { tenant_id: bot.tenant, bot_id: bot.id };
    if (answer.ok) {
      log.info('webhook registered with Telegram', fields);
      return this.registrations.record(botId, fingerprint);
    }
    log.warn('Telegram did not register the webhook', { ...fields, error: answer.detail });
    return this.registrations.record(botId, fingerprint, {
      error: answer.detail,
      retryInMs: answer.retryAfterMs ?? RETRY_REFUSED_MS,
    });
  }
}
