import { hash } from 'node:crypto';
import type { OutboundMessage } from './message.js';

/**
 * A UUID (version 8) that is the same wherever and whenever it is made from the same parts. Repeats are
 * recognised by these ids, so the recipe is a stored format and must not change.
 */
export function deriveId(...parts: (string | number | undefined)[]): string {
  const hex = hash('sha256', JSON.stringify(parts));
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-a${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

/** Sends are ordered by chat, whichever conversation of that chat they answer. */
export function chatLaneOf({ tenant_id, bot_id, to }: OutboundMessage): string {
  return deriveId('chat', tenant_id, bot_id, to.account_id, to.chat_id);
}
