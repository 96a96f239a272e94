import { type TelegramBot, validSecrets } from '#contracts';
import type { Headers } from '../adapter.js';
import { readHeader } from '../shared/fields.js';
import { isSameSecret } from '../shared/secrets.js';

/** Telegram signs nothing; it repeats the secret it was given. A bot without one takes no webhooks. */
export function verify(bot: TelegramBot, headers: Headers): boolean {
  const given = readHeader(headers, 'x-telegram-bot-api-secret-token');
  const secrets = validSecrets(bot.webhook_secret, bot.previous_webhook_secret, bot.overlap_until);
  return given !== undefined && secrets.some((secret) => isSameSecret(given, secret));
}
