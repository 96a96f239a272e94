import { clamp, DAY_MS } from '#contracts';

const DELAY_MS_MIN = 10;
/** Flood waits can last hours. Past a day, asking again costs less than trusting the figure. */
const DELAY_MS_MAX = DAY_MS;

/** Reads seconds, whole or fractional, from a JSON number or a header. */
export function readDelayMs(seconds: unknown): number | undefined {
  const value = typeof seconds === 'string' && seconds.trim() !== '' ? Number(seconds) : seconds;
  if (typeof value !== 'number' || !(value >= 0)) return undefined;
  return clamp(Math.ceil(value * 1000), DELAY_MS_MIN, DELAY_MS_MAX);
}

export interface Backoff {
  firstMs: number;
  factor: number;
  maxMs: number;
}

/** For a throttle that names no delay. */
export const DEFAULT_BACKOFF: Backoff = { firstMs: 1000, factor: 2, maxMs: 60_000 };

export function backoffMs({ firstMs, factor, maxMs }: Backoff, throttles: number): number {
  return Math.min(firstMs * factor ** throttles, maxMs);
}
