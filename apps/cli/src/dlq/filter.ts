import { STAGES } from '#contracts';
import type { ApiClient } from '#sdk';
import type { QueryOf } from '../api/query.js';
import { UsageError } from '../failure.js';
import { parseChoice } from '../input/flag-values.js';
import { parseTime } from '../times.js';

export interface FilterFlags {
  tenant?: string;
  bot?: string;
  stage?: string;
  reason?: string;
  since?: string;
  until?: string;
}

/** The API's filter, holding only the keys that were given. */
export type Filter = QueryOf<ApiClient['deadLetters']['groups']>;

export function toFilter(
  { tenant, bot, stage, reason, since, until }: FilterFlags,
  nowMs = Date.now(),
): Filter {
  for (const [name, value] of Object.entries({ tenant, bot, stage, reason, since, until })) {
    // An unset shell variable must not widen a discard to every tenant.
    if (value?.trim() === '') throw new UsageError(`--${name} is empty`);
  }
  return {
    ...(tenant && { tenant_id: tenant }),
    ...(bot && { bot_id: bot }),
    ...(stage && { stage: parseChoice('--stage', STAGES, stage) }),
    ...(reason && { reason }),
    ...(since && { since: parseTime('--since', since, nowMs) }),
    ...(until && { until: parseTime('--until', until, nowMs) }),
  };
}
