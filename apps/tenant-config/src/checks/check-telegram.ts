import { diagnoseTelegramToken, diagnoseTelegramUpdates, findings, getMe, getWebhookInfo } from '#channels';
import type { Finding, TelegramBot } from '#contracts';
import { WEBHOOK_REGISTRATION } from '../telegram/webhook-registration.js';
import { type WatchFacts, WEBHOOK_WATCH } from '../telegram/webhook-watch.js';
import { CHORE_WAIT_MS, type Examination } from './examination.js';

/** A registration that was failing is tried again first, since its cause may have been mended. */
async function checkRegistration({ bot, chores }: Examination<TelegramBot>): Promise<Finding[]> {
  const key = { kind: WEBHOOK_REGISTRATION, botId: bot.id };
  if (!(await chores.stateOf(key))?.trouble) return [];
  const { trouble } = (await chores.refresh(key, 'now', CHORE_WAIT_MS)) ?? {};
  const fix = 'RELEVO_PUBLIC_URL must be a public https address, on port 443, 80, 88 or 8443';
  return trouble ? [findings.problem('registration', trouble.detail, fix)] : [];
}

/** It never calls `getUpdates`, which would cut off the poller. */
export async function checkTelegram(
  examination: Examination<TelegramBot>,
  twins: string[],
): Promise<Finding[]> {
  const { bot, ask, chores, publicUrl } = examination;
  const me = await ask(getMe(bot));
  const ofToken = diagnoseTelegramToken(me, twins);
  if (!me.ok) return ofToken;

  const ofRegistration = publicUrl ? await checkRegistration(examination) : [];
  const info = await ask(getWebhookInfo(bot));
  const watch = await chores.refresh<WatchFacts>(
    { kind: WEBHOOK_WATCH, botId: bot.id },
    'now',
    CHORE_WAIT_MS,
  );
  const context = { publicUrl, seen: watch?.facts?.seen ?? 'none', nowMs: Date.now() };
  return [...ofToken, ...ofRegistration, ...diagnoseTelegramUpdates(bot, info, context)];
}
