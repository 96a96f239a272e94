import { messageOf, UnavailableError } from '#concurrency';

/** SQLSTATE classes: data exception, constraint violation, program limit. */
const REFUSED_DATA = /^(22|23|54)[\dA-Z]{3}$/;
const QUERY_CANCELED = '57014';
const MISSING_OBJECT = new Set(['3F000', '42P01', '42883']);

/** Postgres refused the values themselves, so trying again would not help. */
export class UnstorableError extends Error {
  override readonly name = 'UnstorableError';
}

/** The statement ran into `statement_timeout`. It may go through with fewer rows. */
export class TooSlowError extends UnavailableError {}

export function translateError(error: unknown): Error {
  const code = error instanceof Error && 'code' in error ? String(error.code) : '';
  if (REFUSED_DATA.test(code)) return new UnstorableError(messageOf(error));
  if (code === QUERY_CANCELED) return new TooSlowError(`Postgres: ${messageOf(error)}`);
  const hint = MISSING_OBJECT.has(code) ? '; run "relevo migrate"' : '';
  return new UnavailableError(`Postgres: ${messageOf(error)}${hint}`);
}
