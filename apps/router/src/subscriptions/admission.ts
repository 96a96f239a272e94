import { randomUUID } from 'node:crypto';
import { deriveId, SUBSCRIPTION_LIMITS, type SubscriptionEntry } from '#contracts';
import { Refusal } from '#service';
import type { Owner } from '../identity/user-key.js';
import type { Standing } from './subscriptions.repository.js';

// What the API refuses because of the subscriptions that its users already have.

/** An id of the request, and then one of its Idempotency-Key if it has one. */
export function causesOf(
  { tenant_id }: Owner,
  entries: SubscriptionEntry[],
  key: string | undefined,
): string[] {
  if (key === undefined) return [randomUUID()];
  const ofKey = deriveId('subscribe', tenant_id, key);
  return [deriveId(ofKey, JSON.stringify(entries)), ofKey];
}

interface Wish {
  userKey: string;
  entry: SubscriptionEntry;
}

/** Those that the request is about. For the user's other topics its key is new. */
export function standingsAmong(standings: Standing[], wishes: Wish[]): Standing[] {
  const wished = new Set(wishes.map(({ userKey, entry }) => `${userKey} ${entry.topic}`));
  return standings.filter(({ user_key, topic }) => wished.has(`${user_key} ${topic}`));
}

export function isRepeat(standings: Standing[], [ofRequest = '']: string[]): boolean {
  return standings.some(({ causes }) => causes.includes(ofRequest));
}

export function refuseReusedKey(standings: Standing[], [ofRequest = '', ofKey = '']: string[]): void {
  if (standings.some(({ causes }) => causes.includes(ofKey) && !causes.includes(ofRequest)))
    throw new Refusal('conflict', 'this Idempotency-Key was used for a different subscription');
}

export function refuseExcess(standings: Standing[], wishes: Wish[]): void {
  const { topicsPerUser } = SUBSCRIPTION_LIMITS;
  const topicsByUser = new Map(wishes.map(({ userKey }) => [userKey, new Set<string>()]));
  for (const { user_key, topic, is_in_force } of standings)
    if (is_in_force) topicsByUser.get(user_key)?.add(topic);
  for (const { userKey, entry } of wishes) {
    const topics = topicsByUser.get(userKey);
    if (topics && !topics.has(entry.topic) && topics.add(entry.topic).size > topicsPerUser)
      throw new Refusal('conflict', `the user ${entry.user_id} would have over ${topicsPerUser} topics`);
  }
}
