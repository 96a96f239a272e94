import type { Button } from '#contracts';
import { type Refusal, refuseBadValues, refuseTooMany } from '../shared/reply.js';
import { shorten } from '../shared/text.js';

const BUTTONS_MAX = 3;
const BUTTON_TITLE_LENGTH_MAX = 20;
const BUTTON_ID_LENGTH_MAX = 256;
const BUTTON_BODY_LENGTH_MAX = 1024;
const ROWS_MAX = 10;
const ROW_TITLE_LENGTH_MAX = 24;
const ROW_DESCRIPTION_LENGTH_MAX = 72;
const ROW_ID_LENGTH_MAX = 200;
const LIST_BODY_LENGTH_MAX = 4096;
/** A list needs a label to open it with and a reply has none to give. This word is read in many languages. */
const LIST_LABEL = 'Menu';

export interface Interactive {
  type: 'button' | 'list' | 'cta_url';
  action: object;
  bodyLengthMax: number;
}

/** How a reply's buttons are shown. */
export interface Layout {
  ok: true;
  interactive: Interactive | undefined;
  /** Links that cannot be buttons, to follow the text. */
  linkLines: string[];
}

function titleOf({ label }: Button): string {
  return shorten(label, BUTTON_TITLE_LENGTH_MAX);
}

function toLinkButton(button: Button): Interactive {
  const action = { name: 'cta_url', parameters: { display_text: titleOf(button), url: button.url } };
  return { type: 'cta_url', action, bodyLengthMax: BUTTON_BODY_LENGTH_MAX };
}

function toReplyButtons(choices: Button[]): Interactive {
  const buttons = choices.map((choice) => ({
    type: 'reply',
    reply: { id: choice.value, title: titleOf(choice) },
  }));
  return { type: 'button', action: { buttons }, bodyLengthMax: BUTTON_BODY_LENGTH_MAX };
}

function toList(choices: Button[]): Interactive {
  const rows = choices.map(({ label, value }) => ({
    id: value,
    title: shorten(label, ROW_TITLE_LENGTH_MAX),
    description: label.length > ROW_TITLE_LENGTH_MAX ? shorten(label, ROW_DESCRIPTION_LENGTH_MAX) : undefined,
  }));
  return {
    type: 'list',
    action: { button: LIST_LABEL, sections: [{ rows }] },
    bodyLengthMax: LIST_BODY_LENGTH_MAX,
  };
}

export function layOut(buttons: Button[]): Layout | Refusal {
  const [first] = buttons;
  if (buttons.length === 1 && first?.url !== undefined) {
    return { ok: true, interactive: toLinkButton(first), linkLines: [] };
  }
  const linkLines = buttons.flatMap(({ label, url }) => (url === undefined ? [] : [`${label}: ${url}`]));
  const choices = buttons.filter(({ url }) => url === undefined);
  if (choices.length === 0) return { ok: true, interactive: undefined, linkLines };

  // Reply buttons must differ in title. A list has room to show what the shortening cut off.
  const fitsButtons = choices.length <= BUTTONS_MAX && new Set(choices.map(titleOf)).size === choices.length;
  const refusal =
    refuseTooMany(choices.length, ROWS_MAX, 'WhatsApp') ??
    refuseBadValues(choices, fitsButtons ? BUTTON_ID_LENGTH_MAX : ROW_ID_LENGTH_MAX, 'WhatsApp');
  return (
    refusal ?? { ok: true, interactive: fitsButtons ? toReplyButtons(choices) : toList(choices), linkLines }
  );
}
