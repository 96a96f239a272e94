import type { z } from 'zod';
import type { ApiAnswer, ApiOutcome, ApiRequest, JsonObject } from '../http/exchange.js';
import { badRequest, failure } from './answers.js';
import type { TelegramBotState } from './bot-state.js';
import { asNested } from './parameters.js';

export interface Call {
  bot: TelegramBotState;
  /** The method's name as documented, whatever its case in the request. */
  name: string;
  /** Empty for a method without `chat_id`. */
  chat: string;
  body: JsonObject;
  request: ApiRequest;
}

export type Method = (call: Call) => ApiOutcome | Promise<ApiOutcome>;

/** Telegram reports only a request's first fault, so reading stops there. The message is its wording. */
export class BadRequest extends Error {}

export function nested<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(asNested(value));
  if (!parsed.success) throw new BadRequest(parsed.error.issues[0]?.message);
  return parsed.data;
}

export function action(judge: (call: Call) => ApiAnswer): Method {
  return (call) => {
    const {
      bot,
      name,
      chat,
      body: params,
      request: { arrivedAtMs },
    } = call;
    return bot.gate.act({ name, chat: chat || undefined, params, arrivedAtMs }, () => judge(call));
  };
}

export function read(judge: (call: Call) => ApiAnswer): Method {
  return (call) =>
    call.bot.gate.pass({ action: call.name, arrivedAtMs: call.request.arrivedAtMs }, () => judge(call));
}

export function inChat(method: Method): Method {
  return (call) => {
    const { bot, chat, name } = call;
    if (chat === '') return badRequest('chat_id is empty');
    const successor = bot.migratedChats.get(chat);
    if (successor)
      return failure(400, 'group chat was upgraded to a supergroup chat', { migrate_to_chat_id: successor });
    if (!bot.blockedChats.get(chat)) return method(call);
    return name === 'sendMediaGroup'
      ? badRequest('failed to send message #1 with the error message "USER_IS_BLOCKED"')
      : failure(403, 'bot was blocked by the user');
  };
}
