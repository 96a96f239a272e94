/** RFC 3339 has four digits for the year. */
const YEAR_10000_MS = 253_402_300_800_000;
const DATE_TIME = /^\d{4}-\d\d-\d\dT[\d:.]{8,20}(Z|[+-]\d\d:\d\d)?$/;

/** RFC 3339. Zero is how Telegram says that it has no date. */
export function toTime(ms: number | undefined): string | undefined {
  return ms !== undefined && ms > 0 && ms < YEAR_10000_MS ? new Date(ms).toISOString() : undefined;
}

/** Unix seconds, as a number or as text. */
export function readUnixTime(value: unknown): string | undefined {
  return typeof value === 'number' || typeof value === 'string' ? toTime(Number(value) * 1000) : undefined;
}

/** A time with no zone, as in Discord's webhook events, is UTC. */
export function readIsoTime(value: unknown): string | undefined {
  const match = typeof value === 'string' ? DATE_TIME.exec(value) : null;
  return match ? toTime(Date.parse(match[1] === undefined ? `${match[0]}Z` : match[0])) : undefined;
}
