import { quote, suggest, STAGES } from '#contracts';
import { UsageError } from '../failure.js';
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
export type Filter = Partial<
  Record<'tenant_id' | 'bot_id' | 'trace_id' | 'stage' | 'reason' | 'since' | 'until', string>
>;

function parseStage(text: string): string {
  const stage = text.toLowerCase();
  if (STAGES.some((known) => known === stage)) return stage;
  throw new UsageError(`--stage is one of ${STAGES.join(', ')}, not ${quote(text)}${suggest(stage, STAGES)}`);
}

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
    ...(stage && { stage: parseStage(stage) }),
    ...(reason && { reason }),
    ...(since && { since: parseTime('--since', since, nowMs) }),
    ...(until && { until: parseTime('--until', until, nowMs) }),
  };
}
