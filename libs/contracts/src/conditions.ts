import type { Condition } from './config/route.js';
import type { EventType } from './event.js';

/**
 * The types that a condition names or implies. Undefined means any type but `status`: every reply causes statuses,
 * so a catch-all that answered them would never stop.
 */
export function typesOf({ type, command, button }: Condition): EventType[] | undefined {
  return type ?? (command ? ['message'] : button ? ['button'] : undefined);
}

/** `pattern` is a value, or a prefix followed by `*`. */
export function buttonMatches(pattern: string, value: string): boolean {
  return pattern.endsWith('*') ? value.startsWith(pattern.slice(0, -1)) : value === pattern;
}
