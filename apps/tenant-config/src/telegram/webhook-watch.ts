import { Inject, Injectable } from '@nestjs/common';
import { getWebhookInfo, troubleOfWebhook, type WebhookSeen, webhookSeenAfter } from '#channels';
import { MINUTE_MS, type TelegramBot } from '#contracts';
import { SETTINGS, type Settings } from '#settings';
import type { Chore, ChoreState, Duty, Result, Turn } from '../chores/chore.js';
import { Chores } from '../chores/chores.js';
import { Inquirer } from '../chores/inquirer.js';
import { newTokenPace, tokenIdOf } from './token-pace.js';
import { type RegistrationFacts, WEBHOOK_REGISTRATION } from './webhook-registration.js';

export const WEBHOOK_WATCH = 'telegram_watch';

export interface WatchFacts {
  /** The token that the rest is about. */
  tokenId: string;
  seen: WebhookSeen;
  pending_update_count: number;
  last_delivery_error?: { at: string; message: string };
  /** When it was last found removed or replaced. */
  last_lost_at?: string;
  /** It has been registered again since the 401s began. */
  is_told_of_401?: boolean;
}

function isSettled(registration: ChoreState | undefined): boolean {
  return !registration?.trouble && !!registration?.ranAt && registration.dueInMs === Infinity;
}

/** Notices a webhook that is gone, replaced or failing. One that is gone is restored; another's is left alone. */
@Injectable()
export class WebhookWatch implements Chore<TelegramBot, WatchFacts> {
  readonly kind = WEBHOOK_WATCH;
  readonly channel = 'telegram';
  readonly allowance = { callEveryMs: MINUTE_MS, burst: 1 };
  /** Whoever registers the webhook gets the time to. */
  readonly firstRestMs = MINUTE_MS;

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly chores: Chores,
    private readonly inquirer: Inquirer,
  ) {
    chores.add(this);
  }

  dutiesOf(bot: TelegramBot): Duty[] {
    if (bot.mode !== 'webhook') return [];
    return [{ tenantId: bot.tenant, fingerprint: tokenIdOf(this.inquirer.rootOf(bot), bot) }];
  }

  async run({ bot, facts, ask }: Turn<TelegramBot, WatchFacts>): Promise<Result<WatchFacts>> {
    const publicUrl = this.settings.RELEVO_PUBLIC_URL;
    if (publicUrl && !isSettled(await this.registrationOf(bot.id)))
      return { denial: { ok: false, kind: 'postponed', waitMs: MINUTE_MS } };

    const root = this.inquirer.rootOf(bot);
    const tokenId = tokenIdOf(root, bot);
    const known = facts?.tokenId === tokenId ? facts : undefined;
    const said = await ask(getWebhookInfo(bot), known || publicUrl ? [] : newTokenPace(root));
    if (!said.ok) return { denial: said };

    const { url, pendingCount, lastError } = said.value;
    const context = {
      publicUrl,
      seen: publicUrl ? 'ours' : (known?.seen ?? 'none'),
      nowMs: Date.now(),
    } as const;
    const trouble = troubleOfWebhook(bot, said.value, context);
    // As after a restore, Telegram may have another secret. It is told only once, for a proxy's 401 would last.
    const gets401 = trouble?.reason === 'undelivered' && /\b401\b/.test(lastError?.message ?? '');
    if (publicUrl && (url === '' || (gets401 && !known?.is_told_of_401)))
      await this.chores.hasten(WEBHOOK_REGISTRATION, bot.id, 'paced');
    const isLost = trouble?.reason === 'removed' || trouble?.reason === 'replaced';
    return {
      trouble,
      restMs: MINUTE_MS,
      facts: {
        tokenId,
        seen: webhookSeenAfter(bot, said.value, context),
        pending_update_count: pendingCount,
        last_delivery_error: lastError && {
          at: new Date(lastError.atMs).toISOString(),
          message: lastError.message,
        },
        last_lost_at: isLost ? new Date().toISOString() : known?.last_lost_at,
        is_told_of_401: (gets401 && publicUrl !== undefined) || undefined,
      },
    };
  }

  /** A bot's `webhook_registration`. The later of the registration and the watch has the word. */
  async statusOf(botId: string): Promise<object | undefined> {
    const watch = await this.chores.stateOf<WatchFacts>({ kind: WEBHOOK_WATCH, botId });
    if (!watch) return undefined;
    const registration = await this.registrationOf(botId);
    const isPending = this.settings.RELEVO_PUBLIC_URL !== undefined && !registration?.ranAt;
    const latest = Number(watch.ranAt) > Number(registration?.ranAt ?? 0) ? watch : registration;
    if (isPending || !latest?.ranAt) return isPending || registration ? { status: 'pending' } : undefined;

    const { pending_update_count, last_delivery_error, last_lost_at } = (watch.ranAt && watch.facts) ?? {};
    return {
      status: latest.trouble?.reason ?? 'registered',
      error: latest.trouble?.detail,
      checked_at: watch.ranAt ?? undefined,
      pending_update_count,
      last_delivery_error,
      last_lost_at,
    };
  }

  private registrationOf(botId: string): Promise<ChoreState<RegistrationFacts> | undefined> {
    return this.chores.stateOf({ kind: WEBHOOK_REGISTRATION, botId });
  }
}
