import { type Queries, statement } from '#database';
import type { Person } from '#privacy';
import type { Alias } from '../identity/alias-book.js';
import { userKeyOf } from '../identity/user-key.js';
import { SCHEMA } from '../schema.js';

export interface UserRecord {
  platform_id: string;
  phone: string | null;
  direct_chats: string[];
}

export interface ConversationRecord {
  id: string;
  account_id: string | null;
  chat_id: string | null;
  thread_id: string | null;
}

const SELECT_USERS = statement<UserRecord>(`
  SELECT platform_id, phone, direct_chats FROM ${SCHEMA}.users WHERE bot_id = $1 AND (id = ANY ($2) OR phone = ANY ($3))`);

/** A subscription outlasts its user's row and aliases. A number means its latest subscriber. */
const SELECT_SUBSCRIBERS = statement<UserRecord>(`
  SELECT DISTINCT ON (phone_key) user_id AS platform_id, phone, '{}'::text[] AS direct_chats
  FROM ${SCHEMA}.subscriptions WHERE phone_key = ANY ($1) ORDER BY phone_key, started_at DESC`);

/** And so it may be all that still names their private Discord channel. */
const SELECT_SUBSCRIBED_CHATS = statement<{ chat_id: string }>(`
  SELECT DISTINCT destination ->> 'chat_id' AS chat_id FROM ${SCHEMA}.subscriptions
  WHERE user_key = ANY ($1) AND is_personal AND account_id IS NULL AND destination IS NOT NULL`);

const SELECT_CONVERSATIONS = statement<ConversationRecord>(`
  SELECT id, account_id, chat_id, thread_id FROM ${SCHEMA}.conversations
  WHERE bot_id = $1 AND (last_user = ANY ($2) OR chat_id = ANY ($3))`);

const SELECT_ALIASES = statement<Alias>(`
  SELECT key, tenant_id, name, original, holder, former FROM ${SCHEMA}.aliases
  WHERE key = ANY ($1) OR original = ANY ($2) OR former = ANY ($2)`);

export function userKeysOf(person: Person): string[] {
  return person.ids.map((id) => userKeyOf(person, id));
}

/** The rows that may be a person's, among one tenant's. */
export class IdentityRecords {
  constructor(private readonly queries: Queries) {}

  users(person: Person): Promise<UserRecord[]> {
    return this.queries.run(SELECT_USERS, [person.bot_id, userKeysOf(person), person.ids]);
  }

  subscribers(person: Person): Promise<UserRecord[]> {
    return this.queries.run(SELECT_SUBSCRIBERS, [userKeysOf(person)]);
  }

  async subscribedChats(person: Person): Promise<string[]> {
    const rows = await this.queries.run(SELECT_SUBSCRIBED_CHATS, [userKeysOf(person)]);
    return rows.map(({ chat_id }) => chat_id);
  }

  conversations(person: Person): Promise<ConversationRecord[]> {
    const { bot_id, ids, chats } = person;
    return this.queries.run(SELECT_CONVERSATIONS, [bot_id, userKeysOf(person), [...ids, ...chats]]);
  }

  aliases(keys: string[], originals: string[] = []): Promise<Alias[]> {
    return this.queries.run(SELECT_ALIASES, [keys, originals]);
  }
}
