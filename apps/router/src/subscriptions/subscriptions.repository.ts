import { Injectable } from '@nestjs/common';
import { Batcher } from '#concurrency';
import { type BotEvent, type Destination, groupBy, type TopicCount } from '#contracts';
import { compose, Database, type Reach, statement } from '#database';
import { type Owner, userKeyOf } from '../identity/user-key.js';
import { SCHEMA } from '../schema.js';
import { IN_FORCE, REACHABLE } from './audience.js';
import type { Change } from './change-effect.js';
import { mutesAmong } from './mutes.js';

/** A change that is still to be raised as an event, whose id it gives. */
export interface News {
  id: string;
  at: number;
  change: string;
  reason?: string;
  expires_at?: string;
  guild_id?: string;
  depth: number;
}

type Texts<Column extends string, Absent = never> = Record<Column, string | Absent>;

export interface SubscriptionRow
  extends
    Texts<'user_key' | 'topic' | 'tenant_id' | 'bot_id' | 'user_id' | 'conversation_id'>,
    Texts<'phone' | 'name' | 'language' | 'account_id' | 'guild_id', null> {
  chat: NonNullable<BotEvent['chat']> | null;
  destination: Destination | null;
  started_at: Date;
  expires_at: Date | null;
  ended_at: Date | null;
  news: News[];
}

export type ListedRow = SubscriptionRow & { muted: string[] };

export interface Standing {
  user_key: string;
  topic: string;
  causes: string[];
  is_in_force: boolean;
}

export interface Filter {
  tenant_id: string;
  bot_id?: string;
  topic?: string;
  /** A user's id or phone number. */
  user_id?: string;
}

/** Commits wait for these users' locks meanwhile. */
const USERS_LOCKED_MAX = 100;

const TABLE = `${SCHEMA}.subscriptions`;
const SHOWN = `*, ARRAY(SELECT DISTINCT reason FROM (${mutesAmong('mute_keys')}) mutes ORDER BY 1) AS muted`;

const CHANGE = statement(`SELECT FROM ${SCHEMA}.change_subscriptions($1)`);
const SELECT_OF_USERS = statement<SubscriptionRow>(
  `SELECT * FROM ${TABLE} WHERE user_key = ANY ($1) AND retired_at IS NULL`,
);
const SELECT_ONE = statement<ListedRow>(`SELECT ${SHOWN} FROM ${TABLE} WHERE (user_key, topic) = ($1, $2)`);
const SELECT_STANDINGS = statement<Standing>(
  `SELECT user_key, topic, causes, ${IN_FORCE} AS is_in_force FROM ${TABLE} WHERE user_key = ANY ($1)`,
);
const SELECT_PHONE = statement<{ phone: string | null }>(`SELECT phone FROM ${SCHEMA}.users WHERE id = $1`);

@Injectable()
export class SubscriptionsRepository {
  /** A whole topic can expire at one moment, and a query for each user would crowd the pool. */
  private readonly settling = new Batcher<string, SubscriptionRow[]>(
    async (keys) => {
      const changes = keys.map((user_key): Change => ({
        kind: 'settle',
        keys: [user_key],
        row: { user_key },
      }));
      await this.database.run(CHANGE, [JSON.stringify(changes)]);
      const rows = groupBy(await this.database.run(SELECT_OF_USERS, [keys]), ({ user_key }) => user_key);
      return keys.map((key) => rows.get(key) ?? []);
    },
    { sizeMax: USERS_LOCKED_MAX },
  );

  constructor(private readonly database: Database) {}

  /** Ends what has expired of a user's, which is safe to repeat, and gives the rows that still matter. */
  settle(userKey: string): Promise<SubscriptionRow[]> {
    return this.settling.add(userKey);
  }

  /** Even if it has ended. */
  async find(reach: Reach, userKey: string, topic: string): Promise<ListedRow | undefined> {
    return (await this.database.for(reach).run(SELECT_ONE, [userKey, topic]))[0];
  }

  standingsOf(reach: Reach, userKeys: string[]): Promise<Standing[]> {
    return this.database.for(reach).run(SELECT_STANDINGS, [userKeys]);
  }

  async list(
    reach: Reach,
    { tenant_id, bot_id, topic, user_id }: Filter,
    after: { userKey: string; topic: string } | undefined,
    take: number,
  ): Promise<ListedRow[]> {
    const user = bot_id && user_id && (await this.keysOf(reach, { tenant_id, bot_id }, user_id));
    const query = compose<ListedRow>((bind) => {
      const conditions = [
        `tenant_id = ${bind(tenant_id)}`,
        IN_FORCE,
        bot_id && `bot_id = ${bind(bot_id)}`,
        topic && `topic = ${bind(topic)}`,
        user && `(user_key = ANY (${bind(user)}) OR phone_key = ${bind(user[0])})`,
        after && `(user_key, topic) > (${bind(after.userKey)}, ${bind(after.topic)})`,
      ];
      return `
        SELECT ${SHOWN} FROM ${TABLE} WHERE ${conditions.filter(Boolean).join(' AND ')}
        ORDER BY user_key, topic LIMIT ${bind(take)}`;
    });
    return this.database.for(reach).run(...query);
  }

  count(
    reach: Reach,
    { tenant_id, bot_id }: Filter,
    afterTopic: string,
    take: number,
  ): Promise<TopicCount[]> {
    const query = compose<TopicCount>((bind) => {
      const inForce = `${TABLE} WHERE tenant_id = ${bind(tenant_id)} ${bot_id ? `AND bot_id = ${bind(bot_id)}` : ''} AND ${IN_FORCE}`;
      // As a FILTER, the test for mutes could not be a join, and might read them all for each subscriber.
      return `
        SELECT *, (SELECT count(DISTINCT destination_key)::int FROM ${inForce} AND topic = page.topic AND ${REACHABLE}) AS reachable
        FROM (
          SELECT topic, count(*)::int AS subscribers FROM ${inForce} AND topic > ${bind(afterTopic)}
          GROUP BY topic ORDER BY topic LIMIT ${bind(take)}
        ) page ORDER BY topic`;
    });
    return this.database.for(reach).run(...query);
  }

  /** The key of the name given, and then that of the number under which a WhatsApp user may have been added. */
  private async keysOf(reach: Reach, owner: Owner, userId: string): Promise<string[]> {
    const isNumeric = /^\+?\d[\d-]*$/.test(userId);
    const key = userKeyOf(owner, isNumeric ? userId.replace(/\D/g, '') : userId);
    const [known] = isNumeric ? [] : await this.database.for(reach).run(SELECT_PHONE, [key]);
    return known?.phone ? [key, userKeyOf(owner, known.phone)] : [key];
  }
}
