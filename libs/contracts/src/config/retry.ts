import type { z } from 'zod';
import { LIMITS } from '../limits.js';
import { DAY_MS } from '../units.js';
import { section, wholeNumber } from './fields.js';

export interface RetryPolicy {
  attempts: number;
  initial_delay_ms: number;
  max_delay_ms: number;
  /** How long work may wait, using no attempt, while the other side is down. */
  max_wait_ms: number;
}

export function retrySchemaOf(defaults: Omit<RetryPolicy, 'max_wait_ms'>): z.ZodType<RetryPolicy> {
  return section({
    attempts: wholeNumber(1, LIMITS.attempts).default(defaults.attempts),
    initial_delay_ms: wholeNumber(0, DAY_MS).default(defaults.initial_delay_ms),
    max_delay_ms: wholeNumber(0, DAY_MS).default(defaults.max_delay_ms),
    max_wait_ms: wholeNumber(0, 7 * DAY_MS).default(DAY_MS),
  }).prefault({});
}

export const retrySchema = retrySchemaOf({ attempts: 8, initial_delay_ms: 500, max_delay_ms: 60_000 });
