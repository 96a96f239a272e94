/** This much of a secret is taken for a quotation that was cut short, and not for chance. */
const RUN_LENGTH = 12;
/** A shorter secret is also an ordinary word. */
const SECRET_LENGTH_MIN = 6;
/** The rest is dropped, since the search takes memory for each character. */
const TEXT_LENGTH_MAX = 2000;

/** ASCII only, so that positions stay the same. */
function lowerCase(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

function runsOf(text: string): string[] {
  return Array.from({ length: text.length - RUN_LENGTH + 1 }, (_, at) => text.slice(at, at + RUN_LENGTH));
}

/** A short text from outside, such as an excerpt of an error page, without the secrets that it quotes, even in part. */
export function redact(whole: string, secrets: readonly (string | undefined)[]): string {
  const text = whole.slice(0, TEXT_LENGTH_MAX);
  const lower = lowerCase(text);
  const inText = new Set(runsOf(lower));
  const quotations = secrets
    .map((secret = '') => lowerCase(secret))
    .filter(({ length }) => length >= SECRET_LENGTH_MIN)
    .flatMap((secret) =>
      secret.length < RUN_LENGTH ? secret : runsOf(secret).filter((run) => inText.has(run)),
    );
  const hidden = new Uint8Array(text.length);
  for (const quotation of new Set(quotations)) {
    for (let at = lower.indexOf(quotation); at >= 0; at = lower.indexOf(quotation, at + 1))
      hidden.fill(1, at, at + quotation.length);
  }
  return text.replace(/[^]/g, (unit, at: number) =>
    !hidden[at] ? unit : hidden[at - 1] ? '' : '[redacted]',
  );
}
