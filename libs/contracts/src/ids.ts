import { hash } from 'node:crypto';
import type { BotEvent } from './event.js';
import type { Destination } from './message.js';

/**
 * A UUID (version 8) that is the same wherever and whenever it is made from the same parts. Repeats are
 * recognised by these ids, so the recipe is a stored format and must not change.
 */
export function deriveId(...parts: (string | number | undefined)[]): string {
  const hex = hash('sha256', JSON.stringify(parts));
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-a${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

type Owner = Pick<BotEvent, 'tenant_id' | 'bot_id'>;

/** Sends are ordered by chat, whichever conversation of that chat they answer. */
export function chatLaneOf({ tenant_id, bot_id, to }: Owner & { to: Destination }): string {
  return deriveId('chat', tenant_id, bot_id, to.account_id, to.chat_id);
}

/** The unit of order and state: a chat or its thread, and where it is not shared, one user there. */
export function conversationIdOf(
  { tenant_id, bot_id }: Owner,
  { account_id, chat }: Pick<BotEvent, 'account_id' | 'chat'>,
  userId: string | undefined,
): string {
  return deriveId('conversation', tenant_id, bot_id, account_id, chat?.id, chat?.thread_id, userId);
}

/** A platform takes one answer to a query. Whoever gives it uses this id, so that only the first is sent. */
export function answerIdOf({ tenant_id, bot_id }: Owner, queryId: string): string {
  return deriveId('answer', tenant_id, bot_id, queryId);
}
