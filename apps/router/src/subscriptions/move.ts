import { adapterFor } from '#channels';
import type { BotEvent, ChatNames } from '#contracts';
import { userKeyOf } from '../identity/user-key.js';
import { chatKeyOf } from './names.js';

/** A chat's change of id. */
export interface Move {
  event: BotEvent;
  to: ChatNames;
  /** The chat is a user, whose names these are too. */
  isUser: boolean;
  formerNames: string[];
  /** The chat's keys under those names, and under its new ones. */
  formerKeys: string[];
  keys: string[];
}

export function namesIn({ chat_id, phone }: ChatNames): string[] {
  return phone === undefined ? [chat_id] : [chat_id, phone];
}

export function moveOf(event: BotEvent, { from, to }: NonNullable<BotEvent['migration']>): Move {
  const { channel, account_id, user } = event;
  const isUser = adapterFor(channel).knowsUsersByPhone === true;
  const formerNames = [...new Set([...namesIn(from), ...(isUser && user ? [user.id] : [])])];
  const keyOf = (name: string): string => chatKeyOf(event, account_id, name);
  return { event, to, isUser, formerNames, formerKeys: formerNames.map(keyOf), keys: namesIn(to).map(keyOf) };
}

/** A user is one at all of a bot's numbers, though each has a chat of its own. */
function keysTouchedBy({ event, to, isUser, formerNames, formerKeys, keys }: Move): string[] {
  return isUser
    ? [...formerNames, ...namesIn(to)].map((name) => userKeyOf(event, name))
    : [...formerKeys, ...keys];
}

/** Made in turn, each all at once, these end as the moves would one by one: no chat or user is in a round twice. */
export function roundsOf(moves: Move[]): Move[][] {
  const rounds: Move[][] = [];
  const roundsUsed = new Map<string, number>();
  for (const move of moves) {
    const keys = keysTouchedBy(move);
    const round = Math.max(...keys.map((key) => roundsUsed.get(key) ?? 0));
    (rounds[round] ??= []).push(move);
    for (const key of keys) roundsUsed.set(key, round + 1);
  }
  return rounds;
}
