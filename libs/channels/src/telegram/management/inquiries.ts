import type { TelegramBot } from '#contracts';
import { readDelayMs } from '../../shared/delays.js';
import { type Fields, readFields, readName, readString } from '../../shared/fields.js';
import { webhookUrlOf } from '../../shared/findings.js';
import { denialKindOf, deny, type Inquiry, readCount, saidIfRead } from '../../shared/inquiry.js';
import { telegramRequest } from '../request.js';
import { TELEGRAM_ALLOWED_UPDATES } from '../update-kinds.js';

const ERROR_LENGTH_MAX = 200;

export interface TelegramIdentity {
  username: string;
  joinsGroups: boolean;
  readsGroups: boolean;
}

export interface WebhookInfo {
  /** Empty when there is none. */
  url: string;
  pendingCount: number;
  lastError?: { atMs: number; message: string };
  /** Absent for Telegram's default. */
  allowedUpdates?: unknown[];
}

function inquiry<Value>(
  bot: TelegramBot,
  method: string,
  params: object,
  readResult: (result: Fields) => Value | undefined,
): Inquiry<Value> {
  return {
    request: telegramRequest(bot, method, params),
    read({ status, body }) {
      const { ok, result, description, parameters } = readFields(body);
      if (ok === true) return saidIfRead(readResult(readFields(result)), status);
      const kind = /logged out/i.test(readString(description) ?? '')
        ? 'unauthorized'
        : denialKindOf(status, ok === false);
      return {
        ...deny(kind, status, description),
        retryAfterMs: readDelayMs(readFields(parameters).retry_after),
      };
    },
  };
}

export function getMe(bot: TelegramBot): Inquiry<TelegramIdentity> {
  return inquiry(bot, 'getMe', {}, (me) => {
    const username = readName(me.username);
    const joinsGroups = me.can_join_groups !== false;
    return username
      ? { username, joinsGroups, readsGroups: me.can_read_all_group_messages === true }
      : undefined;
  });
}

export function setWebhook(bot: TelegramBot, publicUrl: string): Inquiry<true> {
  const params = {
    url: webhookUrlOf(bot, publicUrl),
    secret_token: bot.webhook_secret,
    allowed_updates: TELEGRAM_ALLOWED_UPDATES,
    max_connections: 100,
  };
  return inquiry(bot, 'setWebhook', params, () => true);
}

function readLastError({ last_error_date, last_error_message }: Fields): WebhookInfo['lastError'] {
  const atMs = new Date((readCount(last_error_date) ?? 0) * 1000).getTime();
  const message = readName(last_error_message)?.slice(0, ERROR_LENGTH_MAX) ?? 'no reason given';
  return atMs > 0 ? { atMs, message } : undefined;
}

export function getWebhookInfo(bot: TelegramBot): Inquiry<WebhookInfo> {
  return inquiry(bot, 'getWebhookInfo', {}, (info) =>
    typeof info.url === 'string'
      ? {
          url: info.url,
          pendingCount: readCount(info.pending_update_count) ?? 0,
          lastError: readLastError(info),
          allowedUpdates: Array.isArray(info.allowed_updates) ? info.allowed_updates : undefined,
        }
      : undefined,
  );
}
