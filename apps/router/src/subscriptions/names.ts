import { Injectable } from '@nestjs/common';
import { adapterFor } from '#channels';
import { type BotEvent, chatLaneOf, type EventUser, groupBy } from '#contracts';
import { Database, statement } from '#database';
import { aliasKeyOf } from '../identity/alias-book.js';
import { type Owner, userKeyOf } from '../identity/user-key.js';
import { SCHEMA } from '../schema.js';

/** A user, and on WhatsApp the number at which they are known. */
export interface Named {
  account_id?: string;
  user: EventUser;
}

export function chatKeyOf(owner: Owner, account_id: string | undefined, chat_id: string): string {
  return chatLaneOf({ ...owner, to: { account_id, chat_id } });
}

/** Their id first. */
export function namesOf({ id, phone }: EventUser): string[] {
  return phone === undefined || phone === id ? [id] : [id, phone];
}

/** An alias holds for one of the tenant's numbers. A subscription also pairs the names for the others. */
const SELECT_PAIRS = statement<{ id: string | null; phone: string | null }>(`
  SELECT
    coalesce(alias.holder, (SELECT user_id FROM ${SCHEMA}.subscriptions WHERE phone_key = wanted.user_key LIMIT 1)) AS id,
    (SELECT name FROM ${SCHEMA}.aliases
     WHERE original = alias.original AND tenant_id = alias.tenant_id AND holder = alias.name
     ORDER BY written_at DESC LIMIT 1) AS phone
  FROM unnest($1::uuid[], $2::uuid[]) WITH ORDINALITY AS wanted (alias_key, user_key, n)
  LEFT JOIN LATERAL (SELECT * FROM ${SCHEMA}.aliases WHERE key = wanted.alias_key LIMIT 1) alias ON true
  ORDER BY n`);

/** An opt-out under an earlier name is not lifted by a START under a later one, so only later ones count. */
const SELECT_LATER = statement<{ n: number; key: string; name: string }>(`
  SELECT n::int, later.key, later.name FROM unnest($1::uuid[]) WITH ORDINALITY AS wanted (key, n),
  LATERAL (SELECT * FROM ${SCHEMA}.aliases WHERE key = wanted.key LIMIT 1) own,
  LATERAL (
    SELECT key, name FROM ${SCHEMA}.aliases
    WHERE original = coalesce(own.former, own.original) AND tenant_id = own.tenant_id AND written_at >= own.written_at OFFSET 0
  ) later`);

/** A WhatsApp user goes by a user id and a phone number, and a message or a list may give either alone. */
@Injectable()
export class WhatsAppNames {
  constructor(private readonly database: Database) {}

  /** The event's user, on any channel. */
  async userOf(event: BotEvent): Promise<EventUser | undefined> {
    return (await this.usersOf([event]))[0];
  }

  /** The same for many, with a query for each tenant's bot. */
  async usersOf(events: readonly BotEvent[]): Promise<(EventUser | undefined)[]> {
    const users = events.map(({ user }) => user);
    const doubtful = events.flatMap(({ channel, tenant_id, bot_id, account_id, user }, index) =>
      adapterFor(channel).knowsUsersByPhone && user ? { tenant_id, bot_id, account_id, user, index } : [],
    );
    const byOwner = groupBy(doubtful, ({ tenant_id, bot_id }) => `${tenant_id} ${bot_id}`);
    const named = await Promise.all([...byOwner.values()].map((own) => this.complete(own[0], own)));
    for (const { user, index } of named.flat()) users[index] = user;
    return users;
  }

  /** For each user, the names that they have moved to, where messages to them are forwarded. */
  async laterNames(owner: Owner, items: readonly Named[]): Promise<string[][]> {
    const keyOf = (item: Named | undefined, name: string): string =>
      aliasKeyOf({ ...owner, account_id: item?.account_id }, name);
    const rows = await this.database.run(SELECT_LATER, [items.map((item) => keyOf(item, item.user.id))]);
    const names = items.map((): string[] => []);
    for (const { n, key, name } of rows) if (key === keyOf(items[n - 1], name)) names[n - 1]?.push(name);
    return names;
  }

  /** Adds the other name of each user who has only one, where it is known. */
  async complete<Item extends Named>(owner: Owner, items: readonly Item[]): Promise<Item[]> {
    const partial = items.filter(({ user }) => namesOf(user).length === 1);
    if (partial.length === 0) return [...items];
    const rows = await this.database.run(SELECT_PAIRS, [
      partial.map(({ account_id, user }) => aliasKeyOf({ ...owner, account_id }, user.id)),
      partial.map(({ user }) => userKeyOf(owner, user.id)),
    ]);
    const pairs = new Map(partial.map((item, index) => [item, rows[index]]));
    return items.map((item) => {
      const { user } = item;
      const pair = pairs.get(item);
      if (!pair) return item;
      const phone = /^\d+$/.test(user.id) ? user.id : (pair.phone ?? undefined);
      return { ...item, user: { ...user, id: pair.id ?? user.id, phone } };
    });
  }
}
