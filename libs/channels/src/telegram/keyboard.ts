import type { InlineKeyboardButton, InlineKeyboardMarkup } from '@grammyjs/types';
import { type Button, quote } from '#contracts';
import { type Refusal, refuse, refuseTooMany } from '../shared/refusal.js';
import type { CleanReply } from '../shared/reply.js';

const CALLBACK_DATA_BYTES_MAX = 64;
/** Telegram drops the rest without a word. */
const BUTTONS_MAX = 100;

/** A list is a keyboard with one button a row. */
export function rowsOf({ rows, list }: CleanReply): Button[][] {
  return (
    list?.items.map(({ label, value, description }) => [
      { label: description ? `${label} · ${description}` : label, value },
    ]) ?? rows
  );
}

export function refuseButtons(buttons: Button[]): Refusal | undefined {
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

export function toKeyboard(rows: Button[][]): InlineKeyboardMarkup | undefined {
  return rows.length > 0 ? { inline_keyboard: rows.map((row) => row.map(toKey)) } : undefined;
}
