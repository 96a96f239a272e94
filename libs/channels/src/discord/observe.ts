import { type BotEvent, originOf } from '#contracts';
import type { Observation } from '../adapter.js';

/** A user who writes in private can be written to again. */
export function observe(event: BotEvent): Observation[] {
  const { chat } = event;
  return chat?.kind === 'private' && originOf(event) === 'user'
    ? [{ to: { chat_id: chat.id }, kind: 'barred', lastsMs: 0 }]
    : [];
}
