import type { InlineKeyboardButton } from '@grammyjs/types';
import { type Button, type OutboundReply, quote, type TelegramBot } from '#contracts';
import type { Rendering } from '../adapter.js';
import { readId } from '../shared/fields.js';
import { cleanReply, type Refusal, refuse, refuseTooMany } from '../shared/reply.js';
import { splitText } from '../shared/text.js';
import { telegramRequest } from './request.js';

const TEXT_LENGTH_MAX = 4096;
const CALLBACK_DATA_BYTES_MAX = 64;
/** Telegram drops the rest without a word. */
const BUTTONS_MAX = 100;
/** A forum's General topic is addressed by leaving the topic out; naming it fails. */
const GENERAL_TOPIC_ID = '1';

function refuseButtons(buttons: Button[]): Refusal | undefined {
  for (const { label, value = '' } of buttons) {
    const bytes = Buffer.byteLength(value);
    if (bytes > CALLBACK_DATA_BYTES_MAX) {
      return refuse(
        'button_value_too_long',
        `the value of button ${quote(label)} has ${bytes} bytes; Telegram takes at most ${CALLBACK_DATA_BYTES_MAX}`,
      );
    }
  }
  return refuseTooMany(buttons.length, BUTTONS_MAX, 'Telegram');
}

function toKey({ label, value = '', url }: Button): InlineKeyboardButton {
  return url === undefined ? { text: label, callback_data: value } : { text: label, url };
}

function toWireId(id: string | undefined): number | string | undefined {
  const number = Number(id);
  return Number.isSafeInteger(number) && String(number) === id ? number : id;
}

export function render(bot: TelegramBot, { to, content }: OutboundReply): Rendering {
  const reply = cleanReply(content);
  if (!reply.ok) return reply;
  const refusal = refuseButtons(reply.rows.flat());
  if (refusal) return refusal;

  const keyboard =
    reply.rows.length > 0 ? { inline_keyboard: reply.rows.map((row) => row.map(toKey)) } : undefined;
  const requests = splitText(reply.text, TEXT_LENGTH_MAX).map((text, index, parts) =>
    telegramRequest(bot, 'sendMessage', {
      chat_id: toWireId(to.chat_id),
      business_connection_id: to.account_id,
      message_thread_id: to.thread_id === GENERAL_TOPIC_ID ? undefined : toWireId(to.thread_id),
      direct_messages_topic_id: toWireId(readId(to.direct_messages_topic_id)),
      text,
      reply_markup: index === parts.length - 1 ? keyboard : undefined,
    }),
  );
  return { ok: true, requests };
}
