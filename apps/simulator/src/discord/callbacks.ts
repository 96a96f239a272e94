import { z } from 'zod';
import { isJsonObject, type ApiAnswer, type JsonObject } from '../http/exchange.js';
import { invalidForm } from './answers.js';
import type { DiscordBotState, OpenInteraction } from './bot-state.js';
import { choiceList } from './commands.js';
import { InteractionType } from './interactions.js';
import { Flag, isRefusal, toDraft } from './message-body.js';
import { modalBody } from './modal.js';
import { publish } from './publish.js';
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

const DATA_BY_CALLBACK = new Map<unknown, z.ZodType>([
  [loading, z.object({ flags: z.literal([0, Flag.ephemeral]).nullish() }).nullish()],
  [choices, z.object({ choices: choiceList })],
  [modal, modalBody],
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

  const issues = DATA_BY_CALLBACK.get(type)?.safeParse(data).error?.issues;
  if (issues) return invalidForm(issues);

  let messageId: unknown = nextSnowflake();
  if (type === silent || type === update) messageId = isJsonObject(open.message) && open.message.id;
  if (typeof messageId !== 'string') return wrongType('Callbacks 6 and 7 need an interaction with a message');

  const draft = (type === message || type === update) && toDraft(data, type === message ? 'create' : 'edit');
  if (draft && isRefusal(draft)) return draft;
  // An interaction has one first answer; the answer to a repeat changes nothing.
  if (open.callback) return undefined;
  open.callback = callback;
  const { chat } = open;
  const arrivedAtMs = bot.runtime.now();
  if (type !== pong && type !== choices && type !== modal)
    open.original = { id: messageId, loading: type === loading };
  if (type === loading) {
    const flags = Flag.loading | (isJsonObject(data) ? Number(data.flags ?? 0) : 0);
    bot.messages.put(bot.messageObject(messageId, chat, { flags }));
  } else if (
    isJsonObject(open.message) &&
    messageId === open.message.id &&
    !bot.messages.get(chat, messageId)
  ) {
    // The message of a press that was made up is known from here on.
    bot.messages.put(bot.messageObject(messageId, chat, open.message));
  }
  if (draft) publish(bot, draft, { chat, via: 'original', messageId, arrivedAtMs });
  else if (type !== pong)
    bot.gate.record.addAction({ name: 'callback', chat, params: callback, arrivedAtMs });
  open.onCallback?.();
  return undefined;
}

function wrongType(problem: string): ApiAnswer {
  return invalidForm([{ path: ['type'], message: problem }]);
}
