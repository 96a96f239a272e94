import { z } from 'zod';
import { fitsCodePoints } from '../core/text.js';
import type { ApiAnswer } from '../http/exchange.js';
import { badRequest, success } from './answers.js';
import { nested, type Call } from './call.js';
import { asFlag, asInteger, asText } from './parameters.js';

const CALLBACK_TEXT_CODE_POINTS_MAX = 200;
const CHAT_ACTION =
  /^(typing|choose_sticker|find_location|upload_(photo|document)|(record|upload)_(video|voice|video_note))$/;
const REACTIONS =
  '👍 👎 ❤ 🔥 🥰 👏 😁 🤔 🤯 😱 🤬 😢 🎉 🤩 🤮 💩 🙏 👌 🕊 🤡 🥱 🥴 😍 🐳 ❤‍🔥 🌚 🌭 💯 🤣 ⚡ 🍌 🏆 💔 🤨 😐 🍓 🍾 💋 🖕 😈 😴 😭 🤓 👻 👨‍💻 👀 🎃 🙈 😇 😨 🤝 ✍ 🤗 🫡 🎅 🎄 ☃ 💅 🤪 🗿 🆒 💘 🙉 🦄 😘 💊 🙊 😎 👾 🤷‍♂ 🤷 🤷‍♀ 😡';
const QUERY_TOO_OLD = badRequest('query is too old and response timeout expired or query ID is invalid');

const reactions = z
  .array(
    z.object({
      type: z.literal('emoji', 'REACTION_INVALID'),
      emoji: z.enum(REACTIONS.split(' '), 'REACTION_INVALID'),
    }),
    "can't parse reaction types",
  )
  .max(1, 'REACTIONS_TOO_MANY')
  .nullish();

export function sendChatAction({ body }: Call): ApiAnswer {
  return CHAT_ACTION.test(asText(body.action))
    ? success(true)
    : badRequest('wrong parameter action in request');
}

export function setMessageReaction({ bot, chat, body }: Call): ApiAnswer {
  nested(reactions, body.reaction);
  return bot.messages.get(chat, asText(body.message_id))
    ? success(true)
    : badRequest('message to react not found');
}

export function deleteMessage({ bot, chat, body }: Call): ApiAnswer {
  const id = asText(body.message_id);
  if (!bot.messages.get(chat, id)) return badRequest('message to delete not found');
  bot.messages.delete(chat, id);
  return success(true);
}

export function banChatMember({ chat, body }: Call): ApiAnswer {
  if (!asInteger(body.user_id)) return badRequest('invalid user_id specified');
  return Number(chat) > 0 ? badRequest("can't ban members in private chats") : success(true);
}

export function answerCallbackQuery({ bot, body, request: { arrivedAtMs } }: Call): ApiAnswer {
  const id = asText(body.callback_query_id);
  const text = asText(body.text);
  if (!fitsCodePoints(text, CALLBACK_TEXT_CODE_POINTS_MAX)) return badRequest('MESSAGE_TOO_LONG');
  if (!bot.queries.close('callback_query', id, arrivedAtMs)) return QUERY_TOO_OLD;
  bot.answeredCallbacks.push({ id, text, arrivedAtMs });
  return success(true);
}

export function answerCheckout(
  { bot, body, request }: Call,
  kind: 'pre_checkout_query' | 'shipping_query',
): ApiAnswer {
  const needed = asFlag(body.ok) ? kind === 'shipping_query' && 'shipping_options' : 'error_message';
  if (needed && !body[needed]) return badRequest(`parameter "${needed}" is required`);
  return bot.queries.close(kind, asText(body[`${kind}_id`]), request.arrivedAtMs)
    ? success(true)
    : QUERY_TOO_OLD;
}

export function refundStarPayment({ bot, body }: Call): ApiAnswer {
  const charge = bot.charges.get(asText(body.telegram_payment_charge_id));
  if (charge?.user !== asText(body.user_id)) return badRequest('CHARGE_NOT_FOUND');
  if (charge.refunded) return badRequest('CHARGE_ALREADY_REFUNDED');
  charge.refunded = true;
  return success(true);
}
