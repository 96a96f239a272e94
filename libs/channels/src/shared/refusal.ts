import { type Button, type Cause, quote } from '#contracts';

export type Refusal = { ok: false } & Cause;

export function refuse(reason: string, detail: string): Refusal {
  return { ok: false, reason, detail };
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
