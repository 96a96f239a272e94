import type { Cause } from '#contracts';
import type { Concession, Consequence, SendOutcome } from '../adapter.js';
import { cleanText, shorten } from './text.js';

/** One row of a platform's error table: what an error means for the send, and its stable reason. */
export type Verdict =
  | readonly [kind: 'failed' | 'unconfirmed' | 'unauthorized' | 'expired', reason: string]
  | readonly [kind: 'rejected', reason: string, consequence?: Consequence]
  | readonly [kind: 'concede', reason: string, concession: Concession];

const DETAIL_LENGTH_MAX = 400;

// A platform, or a proxy before it, may quote the request's URL or its token: Telegram's has a colon, Discord's
// has three parts, and Meta's is one long word.
const TOKEN_SHAPES =
  /\d+(?::|%3A)[\w-]{4,}|[\w-]{20,}\.[\w-]{5,}\.[\w-]{20,}|(?<=Malformed access token |Bearer )\S+|[\w-]{40,}/gi;

/** `words` are the platform's own; whatever among them is not a string is left out. */
export function detailOf(...words: unknown[]): string {
  const said = words.filter((word) => typeof word === 'string' && word !== '');
  const bounded = cleanText(said.join(': ').slice(0, 2 * DETAIL_LENGTH_MAX));
  return shorten(bounded.replace(TOKEN_SHAPES, '[redacted]'), DETAIL_LENGTH_MAX);
}

export function toFailure(
  verdict: Verdict,
  status: number,
  ...words: unknown[]
): Extract<SendOutcome, Cause> {
  const cause = { reason: verdict[1], detail: detailOf(`HTTP ${status}`, ...words) };
  if (verdict[0] === 'concede') return { kind: 'concede', concession: verdict[2], ...cause };
  if (verdict[0] === 'rejected') return { kind: 'rejected', consequence: verdict[2], ...cause };
  return { kind: verdict[0], ...cause };
}

/** For an answer that no table names. `isPlatformError`: its body has the shape of the platform's errors. */
export function verdictOfStatus(status: number, isPlatformError: boolean): Verdict {
  // Neither a server error nor a success that cannot be read proves that the message was dropped.
  if (status >= 500) return ['unconfirmed', 'platform_error'];
  if (status < 300) return ['unconfirmed', 'unreadable_answer'];
  if (status === 401) return ['unauthorized', 'invalid_token'];
  if (status === 413) return ['rejected', 'too_large'];
  // Anything else came from a proxy or a wrong API root, and says nothing about this message.
  return isPlatformError && status >= 400
    ? ['rejected', 'platform_refused']
    : ['failed', 'unexpected_answer'];
}

export function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}

/** Turns rows of codes and their meaning into a look-up. */
export function byCode<Meaning>(rows: [codes: number[], meaning: Meaning][]): ReadonlyMap<unknown, Meaning> {
  return new Map(rows.flatMap(([codes, meaning]) => codes.map((code) => [code, meaning] as const)));
}
