import { isJsonObject, type ApiAnswer, type ApiOutcome, type ApiRequest } from '../http/exchange.js';
import {
  failure,
  INVALID_WEBHOOK_TOKEN,
  NO_CONTENT,
  ok,
  UNKNOWN_MESSAGE,
  UNKNOWN_INTERACTION,
  UNKNOWN_WEBHOOK,
} from './answers.js';
import type { DiscordBotState } from './bot-state.js';
import type { Call } from './call.js';
import { acknowledge } from './callbacks.js';
import { isRefusal, readBody, readDraft, type Draft } from './message-body.js';
import { nextSnowflake } from './snowflake.js';

/** Discord says "a few minutes"; this is the short end of that. */
const NONCE_LIFETIME_MS = 2 * 60_000;

export function createMessage({ bot, request, params: { chat = '' } }: Call): ApiOutcome {
  const { arrivedAtMs } = request;
  const draft = readDraft(request, 'create');
  if (isRefusal(draft)) return bot.gate.record.note(draft, arrivedAtMs, chat);

  return bot.gate.pass({ chat, text: draft.text, arrivedAtMs }, () =>
    bot.limiter.inChannel(chat, arrivedAtMs, () => publishOnce(bot, draft, chat, arrivedAtMs)),
  );
}

/** The token in the path is the credential, so these routes outlive a revoked bot token. */
export function answerInteraction(
  bot: DiscordBotState,
  token: string,
  route: 'original' | 'follow_up',
  request: ApiRequest,
): ApiOutcome {
  const { arrivedAtMs } = request;
  const open = bot.interactionsByToken.get(token);
  const refuse = (answer: ApiAnswer): ApiAnswer => bot.gate.record.note(answer, arrivedAtMs, open?.chat);
  if (!open || arrivedAtMs >= open.expiresAtMs) return refuse(INVALID_WEBHOOK_TOKEN);
  const { chat, original } = open;
  if (!original) return refuse(UNKNOWN_WEBHOOK);
  const draft = readDraft(request, route === 'original' && !original.loading ? 'edit' : 'create');
  if (isRefusal(draft)) return refuse(draft);

  return bot.gate.pass({ chat, text: draft.text, arrivedAtMs }, () =>
    bot.limiter.inInteraction(token, arrivedAtMs, () => {
      // A follow-up straight after a loading message fills that in instead of adding another.
      const via = original.loading ? 'original' : route;
      original.loading = false;
      const messageId = via === 'original' ? original.id : nextSnowflake();
      return { status: 200, body: bot.publish(draft, { chat, via, messageId, arrivedAtMs }) };
    }),
  );
}

export function getMessage({ bot, params: { chat = '', message: id = '' } }: Call): ApiAnswer {
  const message = bot.messages.get(chat, id);
  if (!message) return UNKNOWN_MESSAGE;
  return ok({ ...message, attachments: message.attachments.map((file) => bot.cdn.refresh(chat, file)) });
}

export function takeCallback({ bot, request, params: { id, token = '' } }: Call): ApiAnswer {
  const open = bot.interactionsByToken.get(token);
  if (!open || open.id !== id) return UNKNOWN_INTERACTION;
  if (open.callback) return failure(400, 40060, 'Interaction has already been acknowledged.');
  if (!open.onCallback) return UNKNOWN_INTERACTION;
  const body = readBody(request);
  if ('status' in body) return body;
  return acknowledge(bot, open, isJsonObject(body.json) ? body.json : {}) ?? NO_CONTENT;
}

/** A nonce belongs to the author, not to the channel. */
function publishOnce(bot: DiscordBotState, draft: Draft, chat: string, arrivedAtMs: number): ApiAnswer {
  const { nonce, enforceNonce } = draft;
  const earlier = enforceNonce && nonce !== undefined && bot.messagesByNonce.get(nonce);
  if (earlier && arrivedAtMs - earlier.arrivedAtMs < NONCE_LIFETIME_MS) {
    bot.deduplicatedCount++;
    return { status: 200, body: earlier.message };
  }
  const message = bot.publish(draft, { chat, via: 'message', messageId: nextSnowflake(), arrivedAtMs });
  if (nonce !== undefined) bot.messagesByNonce.set(nonce, { message, arrivedAtMs });
  return { status: 200, body: message };
}
