import type { APIActionRowComponent, APIButtonComponent } from 'discord-api-types/v10';
import { type Button, quote } from '#contracts';
import { type Refusal, refuse, refuseBadValues, refuseTooMany } from '../shared/reply.js';
import { shorten } from '../shared/text.js';

const ROWS_MAX = 5;
const BUTTONS_PER_ROW_MAX = 5;
const LABEL_LENGTH_MAX = 80;
const CUSTOM_ID_LENGTH_MAX = 100;
const URL_LENGTH_MAX = 512;

const ACTION_ROW_TYPE = 1;
const BUTTON_TYPE = 2;
const PRIMARY_STYLE = 1;
const LINK_STYLE = 5;

export function refuseButtons(buttons: Button[]): Refusal | undefined {
  const longLink = buttons.find(({ url = '' }) => url.length > URL_LENGTH_MAX);
  if (longLink) {
    return refuse(
      'button_url_too_long',
      `the URL of button ${quote(longLink.label)} is longer than the ${URL_LENGTH_MAX} characters that Discord takes`,
    );
  }
  return (
    refuseTooMany(buttons.length, ROWS_MAX * BUTTONS_PER_ROW_MAX, 'Discord') ??
    refuseBadValues(buttons, CUSTOM_ID_LENGTH_MAX, 'Discord')
  );
}

function wrap(buttons: Button[]): Button[][] {
  return Array.from({ length: Math.ceil(buttons.length / BUTTONS_PER_ROW_MAX) }, (_, row) =>
    buttons.slice(row * BUTTONS_PER_ROW_MAX, (row + 1) * BUTTONS_PER_ROW_MAX),
  );
}

function toComponent({ label, value = '', url }: Button): APIButtonComponent {
  const shown = shorten(label, LABEL_LENGTH_MAX);
  return url === undefined
    ? { type: BUTTON_TYPE, style: PRIMARY_STYLE, label: shown, custom_id: value }
    : { type: BUTTON_TYPE, style: LINK_STYLE, label: shown, url };
}

/** Wraps long rows, and gives up the author's rows altogether only when there would be too many. */
export function toComponents(rows: Button[][]): APIActionRowComponent<APIButtonComponent>[] {
  const wrapped = rows.flatMap(wrap);
  const fitting = wrapped.length <= ROWS_MAX ? wrapped : wrap(rows.flat());
  return fitting.map((row) => ({ type: ACTION_ROW_TYPE, components: row.map(toComponent) }));
}
