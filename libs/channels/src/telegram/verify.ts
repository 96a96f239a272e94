import type { TelegramBot } from '#contracts';
import type { Headers } from '../adapter.js';
import { readHeader } from '../shared/fields.js';
import { isSameSecret } from '../shared/secrets.js';

/** Telegram signs nothing; it repeats the secret it was given. A bot without one takes no webhooks. */
export function verify(bot: TelegramBot, headers: Headers): boolean {
  const given = readHeader(headers, 'x-telegram-bot-api-secret-token');
  return given !== undefined && bot.webhook_secret !== undefined && isSameSecret(given, bot.webhook_secret);
}
