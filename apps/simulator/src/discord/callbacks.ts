import { isJsonObject, type ApiAnswer, type JsonObject } from '../http/exchange.js';
import { invalidForm } from './answers.js';
import type { DiscordBotState, OpenInteraction } from './bot-state.js';
import { InteractionType } from './interactions.js';
import { isRefusal, toDraft } from './message-body.js';
import { nextSnowflake } from './snowflake.js';

const Callback = {
  pong: 1,
  message: 4,
  loading: 5,
  silent: 6,
  update: 7,
  choices: 8,
  modal: 9,
  activity: 12,
};
const { pong, message, loading, silent, update, choices, modal, activity } = Callback;

const ALLOWED_CALLBACKS = new Map<unknown, unknown[]>([
  [InteractionType.ping, [pong]],
  [InteractionType.command, [message, loading, modal, activity]],
  [InteractionType.component, [message, loading, silent, update, modal, activity]],
  [InteractionType.autocomplete, [choices]],
  [InteractionType.modalSubmit, [message, loading, silent, update]],
]);

/** Applies an interaction's first answer, given inline or by the callback route. Returns the refusal, if any. */
export function acknowledge(
  bot: DiscordBotState,
  open: OpenInteraction,
  callback: JsonObject,
): ApiAnswer | undefined {
  const { type, data } = callback;
  const allowed = ALLOWED_CALLBACKS.get(open.type) ?? Object.values(Callback);
  if (!allowed.includes(type))
    return wrongType(`The answer must be JSON with a type among ${allowed.join(', ')}`);

  let messageId: unknown = nextSnowflake();
  if (type === silent || type === update) messageId = isJsonObject(open.message) && open.message.id;
  if (typeof messageId !== 'string') return wrongType('Callbacks 6 and 7 need an interaction with a message');

  const draft = (type === message || type === update) && toDraft(data, type === message ? 'create' : 'edit');
  if (draft && isRefusal(draft)) return draft;
  // An interaction has one first answer; the answer to a repeat changes nothing.
  if (open.callback) return undefined;
  open.callback = callback;
  open.original = { id: messageId, loading: type === loading };
  const arrivedAtMs = bot.runtime.now();
  if (draft) bot.publish(draft, { chat: open.chat, via: 'original', messageId, arrivedAtMs });
  open.onCallback?.();
  return undefined;
}

function wrongType(problem: string): ApiAnswer {
  return invalidForm([{ path: ['type'], message: problem }]);
}
