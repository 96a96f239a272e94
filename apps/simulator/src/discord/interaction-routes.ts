import { isJsonObject, type ApiOutcome } from '../http/exchange.js';
import {
  failure,
  INVALID_WEBHOOK_TOKEN,
  NO_CONTENT,
  ok,
  UNKNOWN_INTERACTION,
  UNKNOWN_MESSAGE,
  UNKNOWN_WEBHOOK,
} from './answers.js';
import type { Original } from './bot-state.js';
import { action, read, type Call, type Handler } from './call.js';
import { acknowledge } from './callbacks.js';
import { deleteMessage, getMessage } from './channel-routes.js';
import { isRefusal, readBody, readDraft } from './message-body.js';
import { publish } from './publish.js';
import { nextSnowflake } from './snowflake.js';

export const INTERACTION_ROUTES: Record<string, Handler> = {
  'POST /interactions/:id/:token/callback': takeCallback,
  'POST /webhooks/:application/:token': acknowledged(show),
  'PATCH /webhooks/:application/:token/messages/:message': acknowledged(show),
  'GET /webhooks/:application/:token/messages/:message': acknowledged(read('getMessage', getMessage)),
  'DELETE /webhooks/:application/:token/messages/:message': acknowledged((call, original) =>
    action('delete', () => {
      if (call.params.message === original.id) original.loading = false;
      return deleteMessage(call);
    })(call),
  ),
};

function takeCallback({ bot, request, params: { id, token = '' } }: Call): ApiOutcome {
  const open = bot.interactionsByToken.get(token);
  if (!open || open.id !== id) return UNKNOWN_INTERACTION;
  if (open.callback) return failure(400, 40060, 'Interaction has already been acknowledged.');
  if (!open.onCallback) return UNKNOWN_INTERACTION;
  const body = readBody(request);
  if ('status' in body) return body;
  return bot.gate.pass(
    { action: 'callback', chat: open.chat, arrivedAtMs: request.arrivedAtMs },
    () => acknowledge(bot, open, isJsonObject(body.json) ? body.json : {}) ?? NO_CONTENT,
  );
}

/** Checks the token, and gives the handler the chat and the id behind `@original`. */
function acknowledged(handler: (call: Call, original: Original) => ApiOutcome): Handler {
  return (call) => {
    const { token = '', message = '' } = call.params;
    const open = call.bot.interactionsByToken.get(token);
    if (!open || call.request.arrivedAtMs >= open.expiresAtMs) return INVALID_WEBHOOK_TOKEN;
    const { chat, original } = open;
    if (!original) return UNKNOWN_WEBHOOK;
    const params = { token, chat, message: /^(@|%40)original$/.test(message) ? original.id : message };
    return handler({ ...call, params }, original);
  };
}

function show(
  { bot, request, params: { token = '', chat = '', message = '' } }: Call,
  original: Original,
): ApiOutcome {
  const { arrivedAtMs } = request;
  // A follow-up straight after a loading message fills that in instead of adding another.
  const knownId = message === '' && original.loading ? original.id : message;
  if (knownId !== '' && bot.messages.get(chat, knownId)?.author !== bot.user) return UNKNOWN_MESSAGE;
  const via = knownId === original.id ? 'original' : 'follow_up';
  const isNew = knownId === '' || (via === 'original' && original.loading);
  const draft = readDraft(request, isNew ? 'create' : 'edit');
  if (isRefusal(draft)) return draft;

  return bot.gate.pass({ chat, text: draft.text, arrivedAtMs }, () =>
    bot.limiter.inInteraction(token, arrivedAtMs, () => {
      if (via === 'original') original.loading = false;
      return ok(publish(bot, draft, { chat, via, messageId: knownId || nextSnowflake(), arrivedAtMs }));
    }),
  );
}
