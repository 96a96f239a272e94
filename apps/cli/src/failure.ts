import { inspect } from 'node:util';
import { messageOf } from '#concurrency';
import { printableLines } from './terminal.js';

export const EXIT_FAILURE = 1;
export const EXIT_USAGE = 2;

/** The command line itself is wrong. */
export class UsageError extends Error {}

const PROGRAMMING_ERRORS = [TypeError, RangeError, ReferenceError, SyntaxError];

/** An ordinary error's message is written for the user; a bug needs its stack. */
export function describeFailure(error: unknown, { debug }: { debug: boolean }): string {
  const isBug = !(error instanceof Error) || PROGRAMMING_ERRORS.some((kind) => error instanceof kind);
  return printableLines(isBug || debug ? inspect(error) : `error: ${messageOf(error)}`);
}
