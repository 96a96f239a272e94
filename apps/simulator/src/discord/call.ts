import {
  isJsonObject,
  parseJson,
  type ApiAnswer,
  type ApiOutcome,
  type ApiRequest,
} from '../http/exchange.js';
import type { DiscordBotState } from './bot-state.js';

/** A request whose caller is known. */
export interface Call {
  bot: DiscordBotState;
  request: ApiRequest;
  /** The variable parts of the path. An interaction's route gains its `chat`. */
  params: Record<string, string>;
}

export type Handler = (call: Call) => ApiOutcome;

export function action(name: string, judge: (call: Call) => ApiAnswer): Handler {
  return (call) => {
    const {
      bot,
      request: { body, arrivedAtMs },
      params: { token, chat, ...path },
    } = call;
    const json = parseJson(body.toString());
    const params = { ...(isJsonObject(json) && json), ...path };
    return bot.gate.act({ name, chat, params, arrivedAtMs }, () =>
      token === undefined ? bot.limiter.globally(arrivedAtMs, () => judge(call)) : judge(call),
    );
  };
}

export function read(name: string, judge: (call: Call) => ApiAnswer): Handler {
  return (call) => {
    const {
      bot,
      params: { chat },
      request: { arrivedAtMs },
    } = call;
    return bot.gate.pass({ action: name, chat, arrivedAtMs }, () => judge(call));
  };
}
