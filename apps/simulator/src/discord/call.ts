import type { ApiOutcome, ApiRequest } from '../http/exchange.js';
import type { DiscordBotState } from './bot-state.js';

/** A request whose caller is known. */
export interface Call {
  bot: DiscordBotState;
  request: ApiRequest;
  /** The variable parts of the path. */
  params: Record<string, string>;
}

export type Handler = (call: Call) => ApiOutcome;
