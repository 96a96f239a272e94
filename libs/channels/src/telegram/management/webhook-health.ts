import type { Cause, TelegramBot } from '#contracts';
import { leadsTo, originOf } from '../../shared/findings.js';
import type { WebhookInfo } from './inquiries.js';

/** Telegram tries a failed update again within two minutes, so an older error has been overcome. */
const ERROR_MATTERS_MS = 180_000;

/** What has been found at Telegram so far: any webhook, or one that leads to Relevo. */
export type WebhookSeen = 'none' | 'some' | 'ours';

export interface WebhookContext {
  publicUrl: string | undefined;
  seen: WebhookSeen;
  nowMs: number;
}

export function webhookSeenAfter(
  bot: TelegramBot,
  { url }: WebhookInfo,
  context: WebhookContext,
): WebhookSeen {
  if (context.seen === 'ours' || url === '') return context.seen;
  return leadsTo(bot, url, context.publicUrl) ? 'ours' : 'some';
}

/** Why updates are not reaching a bot in webhook mode: `missing`, `removed`, `replaced` or `undelivered`. */
export function troubleOfWebhook(
  bot: TelegramBot,
  { url, pendingCount, lastError }: WebhookInfo,
  { publicUrl, seen, nowMs }: WebhookContext,
): Cause | undefined {
  if (url === '') {
    return seen === 'none'
      ? { reason: 'missing', detail: 'Telegram has no webhook for this bot' }
      : { reason: 'removed', detail: 'someone removed the webhook' };
  }
  // An address that never had Relevo's path may be a proxy that rewrites it.
  if (!leadsTo(bot, url, publicUrl) && (publicUrl !== undefined || seen === 'ours'))
    return { reason: 'replaced', detail: `someone replaced the webhook with one at ${originOf(url)}` };
  if (lastError && pendingCount > 0 && nowMs - lastError.atMs < ERROR_MATTERS_MS)
    return { reason: 'undelivered', detail: `Telegram cannot deliver updates: ${lastError.message}` };
  return undefined;
}
