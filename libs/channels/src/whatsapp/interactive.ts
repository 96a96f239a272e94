import type { Button, List } from '#contracts';
import { type Refusal, refuseBadValues, refuseTooMany } from '../shared/refusal.js';
import type { CleanReply } from '../shared/reply.js';
import { runsOf } from '../shared/runs.js';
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
const SECTION_TITLE_LENGTH_MAX = 24;
/** For where WhatsApp needs words and the reply gives none. This one is read in many languages. */
export const DEFAULT_LABEL = 'Menu';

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

type Item = Button & Partial<List['items'][number]>;

function toRow({ label, value, description }: Item): object {
  const below = description ?? (label.length > ROW_TITLE_LENGTH_MAX ? label : undefined);
  return {
    id: value,
    title: shorten(label, ROW_TITLE_LENGTH_MAX),
    description: below && shorten(below, ROW_DESCRIPTION_LENGTH_MAX),
  };
}

function toList(items: Item[], label: string = DEFAULT_LABEL): Interactive {
  const sections = runsOf(items, (item, [first]) => item.section === first.section).map((run, _, runs) => {
    // Only a lone section may go without a title.
    const title = run[0].section ?? (runs.length > 1 ? label : undefined);
    return { title: title && shorten(title, SECTION_TITLE_LENGTH_MAX), rows: run.map(toRow) };
  });
  return {
    type: 'list',
    action: { button: shorten(label, BUTTON_TITLE_LENGTH_MAX), sections },
    bodyLengthMax: LIST_BODY_LENGTH_MAX,
  };
}

export function layOut({ rows, list }: CleanReply): Layout | Refusal {
  const buttons: Item[] = list?.items ?? rows.flat();
  const [first] = buttons;
  if (buttons.length === 1 && first?.url !== undefined) {
    return { ok: true, interactive: toLinkButton(first), linkLines: [] };
  }
  const linkLines = buttons.flatMap(({ label, url }) => (url === undefined ? [] : [`${label}: ${url}`]));
  const choices = buttons.filter(({ url }) => url === undefined);
  if (choices.length === 0) return { ok: true, interactive: undefined, linkLines };

  // Reply buttons must differ in title. A list has room to show what the shortening cut off.
  const fitsButtons =
    !list && choices.length <= BUTTONS_MAX && new Set(choices.map(titleOf)).size === choices.length;
  const refusal =
    refuseTooMany(choices.length, ROWS_MAX, 'WhatsApp') ??
    refuseBadValues(choices, fitsButtons ? BUTTON_ID_LENGTH_MAX : ROW_ID_LENGTH_MAX, 'WhatsApp');
  return (
    refusal ?? {
      ok: true,
      interactive: fitsButtons ? toReplyButtons(choices) : toList(choices, list?.label),
      linkLines,
    }
  );
}
