import { codeOf, messageOf, UnavailableError } from '#concurrency';

/** SQLSTATE classes: two writes to one row, data exception, constraint violation, program limit. */
const REFUSED_DATA = /^(21|22|23|54)[\dA-Z]{3}$/;
const QUERY_CANCELED = '57014';
const INSUFFICIENT_PRIVILEGE = '42501';
const LOCK_NOT_AVAILABLE = '55P03';
const READ_ONLY_TRANSACTION = '25006';

/** What pg says when `query_timeout` passes. */
const READ_TIMEOUT = 'Query read timeout';

/**
 * The network's codes, and SQLSTATEs for a lost connection, a server that is starting or stopping, and a full one.
 * Cilium gives EPERM for a Service that has no ready pod.
 */
const AWAY = /^(E(CONN\w+|PERM|PIPE|TIMEDOUT|\w+UNREACH|NOTFOUND|AI_AGAIN)|08\w{3}|57P0\d|53300)$/;
const AWAY_WITHOUT_CODE = /^(timeout expired|Connection terminated)/;
/** A schema, a table, a column or a function. */
const MISSING_OBJECT = new Set(['3F000', '42P01', '42703', '42883']);

/** Postgres refused the values themselves, so trying again would not help. */
export class UnstorableError extends Error {
  override readonly name = 'UnstorableError';
}

/** The statement ran into `statement_timeout`. It may go through with fewer rows. */
export class TooSlowError extends UnavailableError {}

/** Postgres takes no connections just now, as opposed to refusing this user or this statement. */
export function isOutage(error: unknown): boolean {
  return AWAY.test(codeOf(error)) || AWAY_WITHOUT_CODE.test(messageOf(error));
}

/** The connection has hung, or leads to a server that a failover has made a standby. */
export function spoilsConnection(error: unknown): boolean {
  return messageOf(error).includes(READ_TIMEOUT) || codeOf(error) === READ_ONLY_TRANSACTION;
}

export function isLockTimeout(error: unknown): boolean {
  return codeOf(error) === LOCK_NOT_AVAILABLE;
}

/** The user lacks a right. */
export function isRefused(error: unknown): boolean {
  return codeOf(error) === INSUFFICIENT_PRIVILEGE;
}

export function translateError(error: unknown): Error {
  const code = codeOf(error);
  if (REFUSED_DATA.test(code)) return new UnstorableError(messageOf(error));
  if (code === QUERY_CANCELED) return new TooSlowError(`Postgres: ${messageOf(error)}`);
  const hint = MISSING_OBJECT.has(code) ? '; run "relevo migrate"' : '';
  return new UnavailableError(`Postgres: ${messageOf(error)}${hint}`);
}
