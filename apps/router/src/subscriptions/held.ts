import type { BotEvent, HeldSubscription } from '#contracts';
import { unindexed } from '#database';
import type { Lookup, Situation } from '../extensions/situation.js';
import { userKeyOf } from '../identity/user-key.js';
import { SCHEMA } from '../schema.js';
import { IN_FORCE } from './audience.js';

interface Held {
  topic: string;
  user_id: string;
  expires_at: string | null;
}

function heldUnder(column: string, nameOf: (event: BotEvent) => string | undefined): Lookup<Held[]> {
  return {
    keyOf(event) {
      const name = nameOf(event);
      return name === undefined ? undefined : userKeyOf(event, name);
    },
    select: (key) => `
      SELECT json_agg(json_build_object('topic', topic, 'user_id', user_id, 'expires_at', expires_at))
      FROM ${SCHEMA}.subscriptions WHERE ${column} = ${key} AND ${unindexed(IN_FORCE)}`,
    read: (stored) => (stored ?? []) as Held[],
  };
}

const BY_ID = heldUnder('user_key', ({ user }) => user?.id);
const BY_PHONE = heldUnder('phone_key', ({ user }) => user?.phone);

export const HELD_LOOKUPS = [BY_ID, BY_PHONE];

/** The subscriptions of the event's user that are in force, once `HELD_LOOKUPS` are loaded. */
export function heldBy({ user }: BotEvent, situation: Situation): HeldSubscription[] {
  // A number that came with another user's id has changed hands, and its new holder inherits nothing.
  const byPhone = situation
    .known(BY_PHONE)
    .filter(({ user_id }) => user_id === user?.phone || user?.id === user?.phone);
  const byTopic = new Map([...byPhone, ...situation.known(BY_ID)].map((held) => [held.topic, held]));
  return [...byTopic.values()]
    .sort((one, other) => (one.topic < other.topic ? -1 : 1))
    .map(({ topic, expires_at }) => ({
      topic,
      expires_at: expires_at === null ? undefined : new Date(expires_at).toISOString(),
    }));
}
