import { BOT_LANE, type Call, clamp, type Destination, isChat, quote, type TelegramBot } from '#contracts';
import type { CallPlan, SendLimits } from '../adapter.js';
import { type Fields, readFields, readId, readList } from '../shared/fields.js';
import { forbiddenCall, invalidCall } from '../shared/http-call.js';
import type { Refusal } from '../shared/refusal.js';
import { limits } from './limits.js';
import { telegramRequest } from './request.js';

/** These would take the updates away from Relevo, or give out a token. Telegram ignores the case of a method. */
const FORBIDDEN = /^(getUpdates|setWebhook|deleteWebhook|logOut|close)$|token/i;
const SHOWS_A_MESSAGE = /^(send(?!ChatAction)|forward|copy|edit)/i;
export const ANSWERS_A_CHECKOUT = /^answer(PreCheckout|Shipping)Query$/i;

const ITEMS_MAX = 100;

export function queryIdOf(method: string, params: Fields): string | undefined {
  const key = /^answer/i.test(method) && Object.keys(params).find((name) => name.endsWith('_query_id'));
  return key ? readId(params[key]) : undefined;
}

/** Answers to queries have no rate limit, and must not wait behind sends that do. */
export function queryLimits(queryId: string): SendLimits {
  return { bot: { key: 'queries' }, route: { key: `route:query:${queryId}` } };
}

/** Its chat is hidden from the bot, so the message stands for the chat. */
export function inlineMessageOf(params: Fields): Destination | undefined {
  const id = readId(params.inline_message_id);
  return id === undefined ? undefined : { chat_id: `inline:${id}` };
}

export function weightOf(method: string, params: Fields): number {
  if (!SHOWS_A_MESSAGE.test(method)) return 0;
  const items = /^sendMediaGroup$/i.test(method) ? params.media : params.message_ids;
  return clamp(readList(items).length, 1, ITEMS_MAX);
}

/** A Telegram bot has one tenant, so every chat that it can reach is that tenant's. */
export function planCall(bot: TelegramBot, _tenantId: string, call: Call): CallPlan | Refusal {
  const { method, path } = call;
  if (path !== undefined)
    return invalidCall('a Telegram call has a "method", such as "getChat", and no "path"');
  if (Array.isArray(call.params)) return invalidCall('"params" must be an object');
  if (FORBIDDEN.test(method))
    return forbiddenCall(`${quote(method)} is not allowed: Relevo keeps the bot's updates and its token`);

  const params = readFields(call.params);
  const request = { ...telegramRequest(bot, method, params), weight: weightOf(method, params) };
  const queryId = queryIdOf(method, params);
  if (queryId !== undefined) {
    return {
      ok: true,
      request: { ...request, repeatable: true },
      limits: queryLimits(queryId),
      target: BOT_LANE,
      queryId,
      answersCheckout: ANSWERS_A_CHECKOUT.test(method),
    };
  }
  const target: Destination = {
    chat_id: readId(params.chat_id ?? params.user_id)?.toLowerCase() ?? BOT_LANE.chat_id,
    account_id: readId(params.business_connection_id),
  };
  const limited = isChat(target) ? target : (inlineMessageOf(params) ?? target);
  return { ok: true, request, limits: limits(bot, limited), target };
}
