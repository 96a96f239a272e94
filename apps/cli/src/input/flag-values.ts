import type { z } from 'zod';
import { check, formatProblems, oneOf, quote } from '#contracts';
import { UsageError } from '../failure.js';

export function parseFlag<Value>(flag: string, schema: z.ZodType<Value>, text: string): Value {
  const checked = check(schema, text);
  if (checked.ok) return checked.value;
  const problems = formatProblems(checked.problems);
  throw new UsageError(`${flag}${problems.includes(quote(text)) ? '' : ` ${quote(text)}`}: ${problems}`);
}

/** A word that is not one of them is a mistake in the command line, so it does not reach the API. */
export function parseChoice<const Word extends string>(
  flag: string,
  words: readonly [Word, ...Word[]],
  text: string | undefined,
): Word | undefined {
  return text === undefined ? undefined : parseFlag(flag, oneOf(words), text);
}
