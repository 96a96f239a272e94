import { z } from 'zod';
import { hasScheme } from '../core/text.js';
import type { Button } from '../core/types.js';

const CALLBACK_DATA_BYTES_MAX = 64;
const ROW_BUTTONS_MAX = 12;
const BUTTONS_MAX = 300;
const ACTIONS = [
  'callback_data',
  'url',
  'web_app',
  'login_url',
  'switch_inline_query',
  'switch_inline_query_current_chat',
  'switch_inline_query_chosen_chat',
  'copy_text',
  'callback_game',
  'pay',
];

const NO_TEXT = `can't parse inline keyboard button: Can't find field "text"`;
const NOT_ROWS = 'field "inline_keyboard" must be an Array of Arrays';

const button = z
  .looseObject(
    {
      text: z.string(NO_TEXT).min(1, NO_TEXT),
      callback_data: z
        .string('BUTTON_DATA_INVALID')
        .refine(
          (data) => data !== '' && Buffer.byteLength(data) <= CALLBACK_DATA_BYTES_MAX,
          'BUTTON_DATA_INVALID',
        )
        .optional(),
      url: z
        .string('BUTTON_URL_INVALID')
        .refine((url) => hasScheme(url, 'http', 'https', 'tg'), 'BUTTON_URL_INVALID')
        .optional(),
    },
    NO_TEXT,
  )
  .refine(
    (fields) => ACTIONS.some((action) => action in fields),
    "can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard",
  );

export const replyMarkup = z
  .object(
    { inline_keyboard: z.array(z.array(button, NOT_ROWS), NOT_ROWS).optional() },
    "can't parse reply keyboard markup JSON object",
  )
  .nullish();

/** The buttons that the user sees: Telegram cuts an oversized keyboard without a word. */
export function visibleButtons(markup: z.infer<typeof replyMarkup>): Button[][] {
  const rows: Button[][] = [];
  let room = BUTTONS_MAX;
  for (const row of markup?.inline_keyboard ?? []) {
    const kept = row.slice(0, Math.min(ROW_BUTTONS_MAX, room));
    if (kept.length === 0) continue;
    room -= kept.length;
    rows.push(
      kept.map(({ text: label, callback_data: value, url }) => (url ? { label, url } : { label, value })),
    );
  }
  return rows;
}
