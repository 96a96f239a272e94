import { type BotEvent, type ChatNames, DAY_MS } from '#contracts';
import type { Observation } from '../adapter.js';
import { readFields } from '../shared/fields.js';
import { otherSpellingOf } from './spelling.js';

const WINDOW_MS = DAY_MS;

/** Meta gives up on a webhook after seven days, so an older timestamp is not this message's. */
const AGE_MS_MAX = 8 * WINDOW_MS;

/** A time from the future, or from too long ago, shows only that the clocks disagree. */
export function happenedAtMs({ sent_at, received_at }: BotEvent): number {
  const [sentMs, receivedMs] = [Date.parse(sent_at ?? ''), Date.parse(received_at)];
  return sentMs <= receivedMs && receivedMs - sentMs < AGE_MS_MAX ? sentMs : receivedMs;
}

/** Opening the chat for the first time counts too: Meta asks for a welcome, and takes it in free form. */
function opensWindow({ platform_type, raw }: BotEvent): boolean {
  if (platform_type === 'calls') return readFields(raw).direction === 'USER_INITIATED';
  return platform_type !== 'system';
}

/** A sender may name the user by phone or by id, so what is known of the user is known of both. */
function namesOf({ chat_id, phone }: ChatNames): string[] {
  return phone === undefined || phone === chat_id ? [chat_id] : [chat_id, phone];
}

export function observe(event: BotEvent): Observation[] {
  const { chat, user, account_id, migration, platform_type } = event;
  const atMs = happenedAtMs(event);
  const ofEach = (names: string[], observed: Omit<Observation, 'to'>): Observation[] =>
    names.map((chat_id) => ({ to: { chat_id, account_id }, atMs, ...observed }));
  // Sends to a number that was given up are forwarded until it is used again, but not by a message of the same second.
  const inUse = (names: string[]): Observation[] =>
    ofEach(names, { kind: 'moved', lastsMs: 0, atMs: atMs - 1 });

  if (migration) {
    const current = namesOf(migration.to);
    const outdated = namesOf(migration.from).filter((name) => !current.includes(name));
    return [...ofEach(outdated, { kind: 'moved', value: current.at(-1) }), ...inUse(current)];
  }
  if (chat?.kind !== 'private' || event.echo) return [];
  const names = namesOf({ chat_id: chat.id, phone: user?.phone });
  if (platform_type !== 'user_preferences') {
    if (!opensWindow(event)) return [];
    return [...ofEach(names, { kind: 'heard', lastsMs: WINDOW_MS, spendsRate: true }), ...inUse(names)];
  }

  const { category, value } = readFields(event.raw);
  if (category !== 'marketing_messages') return [];
  if (value === 'stop') return ofEach(names, { kind: 'marketing_barred', value: 'user_opted_out' });
  // A refused send may have barred the number as it was typed.
  const spellings = names.flatMap((name) => otherSpellingOf(name) ?? []);
  return ofEach([...names, ...spellings], { kind: 'marketing_barred', lastsMs: 0 });
}

/** A user may come with a phone number, a user id or both, and may change either. */
export function mayHaveAlias({ chat }: BotEvent): boolean {
  return chat?.kind === 'private';
}
