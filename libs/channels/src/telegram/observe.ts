import { BAR_MS, type BotEvent } from '#contracts';
import type { Observation } from '../adapter.js';

const REASON_OF_CHANGE = new Map([
  ['blocked', 'blocked_by_user'],
  ['left', 'removed_from_chat'],
  ['banned', 'removed_from_chat'],
]);

/** Ordinary messages show nothing new: a user who had blocked the bot, or never started it, returns by one of these. */
export function observe({ chat, account_id, membership, migration, command }: BotEvent): Observation[] {
  if (migration)
    return [{ to: { chat_id: migration.from.chat_id }, kind: 'moved', value: migration.to.chat_id }];
  if (!chat || !(membership?.is_self || command?.name === 'start')) return [];
  const value = REASON_OF_CHANGE.get(membership?.change ?? '');
  return [{ to: { chat_id: chat.id, account_id }, kind: 'barred', value, lastsMs: value ? BAR_MS : 0 }];
}

/** A group that becomes a supergroup gets a new id. */
export function mayHaveAlias({ chat }: BotEvent): boolean {
  return chat?.kind === 'group';
}
