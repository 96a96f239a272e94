import { type Button, type Cause, quote, type Reply } from '#contracts';
import { cleanText, isBlank } from './text.js';

export type Refusal = { ok: false } & Cause;

export function refuse(reason: string, detail: string): Refusal {
  return { ok: false, reason, detail };
}

export interface CleanReply {
  ok: true;
  text: string;
  rows: Button[][];
}

function cleanButton({ label, value, url }: Button): Button {
  const cleanLabel = cleanText(label).trim();
  return url === undefined
    ? { label: cleanLabel, value: cleanText(value ?? '') }
    : { label: cleanLabel, url: cleanText(url) };
}

/** The first step of every rendering: what no platform would take is removed or refused. */
export function cleanReply(reply: Reply): CleanReply | Refusal {
  const text = cleanText(reply.text ?? '');
  if (isBlank(text)) return refuse('empty_text', 'the text has nothing to show');
  const rows = reply.buttons?.map((row) => row.map(cleanButton)) ?? [];
  if (rows.some((row) => row.some(({ label, value }) => label === '' || value === ''))) {
    return refuse('invalid_button', 'a button has a blank label or an empty value');
  }
  return { ok: true, text, rows };
}

export function refuseTooMany(count: number, countMax: number, platform: string): Refusal | undefined {
  return count > countMax
    ? refuse('too_many_buttons', `the message has ${count} buttons; ${platform} shows at most ${countMax}`)
    : undefined;
}

/** For platforms that tell buttons apart by value. A value is never shortened: it must come back as sent. */
export function refuseBadValues(
  buttons: readonly Button[],
  lengthMax: number,
  platform: string,
): Refusal | undefined {
  const seen = new Set<string>();
  for (const { label, value } of buttons) {
    if (value === undefined) continue;
    if (value.length > lengthMax) {
      return refuse(
        'button_value_too_long',
        `the value of button ${quote(label)} has ${value.length} characters; ${platform} takes at most ${lengthMax}`,
      );
    }
    if (seen.has(value)) {
      return refuse(
        'duplicate_button_value',
        `two buttons have the value ${quote(value)}; ${platform} needs each to be different`,
      );
    }
    seen.add(value);
  }
  return undefined;
}
