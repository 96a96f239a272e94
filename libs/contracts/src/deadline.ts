import type { BotEvent } from './event.js';

/** The share of an event's time, and the most of it, that is kept for getting an answer to the platform. */
const MARGIN_SHARE = 0.25;
const MARGIN_MAX_MS = 10_000;

/** A user is held up until it is answered, so it waits behind nothing, not even its own conversation. */
export function isUrgent({ type, platform_type }: Pick<BotEvent, 'type' | 'platform_type'>): boolean {
  return type === 'checkout' || platform_type === 'autocomplete';
}

export interface Deadline {
  /** The last moment for a handler's answer. */
  handleByMs: number;
  /** When Relevo answers in its place. */
  standInAtMs: number;
  endsAtMs: number;
}

/** One that seems to have passed before the event arrived shows only that the clocks disagree. */
export function deadlineOf({ deadline_at, received_at }: BotEvent): Deadline | undefined {
  if (deadline_at === undefined) return undefined;
  const endsAtMs = Date.parse(deadline_at);
  const marginMs = Math.min((endsAtMs - Date.parse(received_at)) * MARGIN_SHARE, MARGIN_MAX_MS);
  return marginMs > 0
    ? { handleByMs: endsAtMs - marginMs, standInAtMs: endsAtMs - 0.8 * marginMs, endsAtMs }
    : undefined;
}
