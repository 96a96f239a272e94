import { Injectable } from '@nestjs/common';
import { adapterFor } from '#channels';
import type { Destination } from '#contracts';
import { Database, type Effect, statement, unprepared } from '#database';
import { LiveConfig } from '#tenancy';
import type { Owner } from '../identity/user-key.js';
import { SCHEMA } from '../schema.js';
import { muteEffects, mutesAmong } from './mutes.js';
import { chatKeyOf, namesOf, WhatsAppNames } from './names.js';

type Chat = Pick<Destination, 'chat_id' | 'account_id'>;

/** A topic's subscribers on one bot or, with `account_id`, on one of its numbers. */
interface Following extends Owner {
  topic?: string | null;
  account_id?: string | null;
}

interface Listener {
  /** A UUID. They rise, and `page` goes on after one. */
  cursor: string;
  to: Destination;
  /** A group has neither. */
  name?: string;
  language?: string;
}

export const IN_FORCE = 'ended_at IS NULL AND (expires_at IS NULL OR expires_at > now())';
export const REACHABLE = `destination_key IS NOT NULL AND NOT EXISTS (${mutesAmong('mute_keys')})`;

const LISTENING = `
  ${SCHEMA}.subscriptions WHERE (tenant_id, bot_id, topic) = ($1, $2, $3)
  AND ($4::text IS NULL OR destination->>'account_id' = $4) AND ${IN_FORCE} AND ${REACHABLE}`;

const COUNTED_MAX = 100_000;

/** Keys are hashes, so how far the first ones reach tells how many there are in all. */
const COUNT = unprepared<{ count: number }>(`
  SELECT CASE WHEN count(*) < ${COUNTED_MAX} THEN count(*)
              ELSE count(*) * 2 ^ 32 / (max(('x' || left(destination_key::text, 8))::bit(32)::bigint) + 1) END::int AS count
  FROM (SELECT DISTINCT destination_key FROM ${LISTENING} ORDER BY 1 LIMIT ${COUNTED_MAX}) first`);

const BEFORE_ALL = '00000000-0000-0000-0000-000000000000';

/** The name and language that the user last wrote with, and otherwise those that they were subscribed with. */
const PAGE = statement<Pick<Listener, 'cursor' | 'to'> & Record<'name' | 'language', string | null>>(`
  SELECT destination_key AS cursor, destination AS to,
         CASE WHEN is_personal THEN coalesce(known.name, page.name) END AS name,
         CASE WHEN is_personal THEN coalesce(known.language, page.language) END AS language
  FROM (
    SELECT DISTINCT ON (destination_key) destination_key, destination, is_personal, user_key, name, language
    FROM ${LISTENING} AND destination_key > $5 ORDER BY destination_key LIMIT $6
  ) page LEFT JOIN LATERAL (SELECT name, language FROM ${SCHEMA}.users WHERE id = user_key LIMIT 1) known ON true
  ORDER BY destination_key`);

const SELECT_MUTED = statement<{ key: string }>(`
  SELECT wanted AS key FROM unnest($1::uuid[]) wanted WHERE (${mutesAmong('ARRAY[wanted]')} LIMIT 1) IS NOT NULL`);

/** Whom broadcasts may go to. */
@Injectable()
export class Audience {
  constructor(
    private readonly database: Database,
    private readonly config: LiveConfig,
    private readonly names: WhatsAppNames,
  ) {}

  /** How many chats `page` would give. Of a large topic, an estimate within about 1%. */
  async count({ tenant_id, bot_id, topic, account_id }: Following): Promise<number> {
    const [row] = await this.database.run(COUNT, [tenant_id, bot_id, topic, account_id]);
    return row?.count ?? 0;
  }

  /** The chats of a topic's subscribers, each once, without those that have expired or are muted. */
  async page(
    { tenant_id, bot_id, topic, account_id }: Following,
    after: string | undefined,
    limit: number,
  ): Promise<Listener[]> {
    const values = [tenant_id, bot_id, topic, account_id, after ?? BEFORE_ALL, limit];
    const rows = await this.database.run(PAGE, values);
    return rows.map((row) => ({ ...row, name: row.name ?? undefined, language: row.language ?? undefined }));
  }

  /** Those of the recipients that are muted. Each is as `sendDestination` gives it. */
  async optedOut<Recipient extends Chat>(
    tenant_id: string,
    bot_id: string,
    recipients: readonly Recipient[],
  ): Promise<Set<Recipient>> {
    const owner = { tenant_id, bot_id };
    const given = recipients.map((to) => ({ to, account_id: to.account_id, user: { id: to.chat_id } }));
    const bot = this.config.bot(bot_id);
    const adapter = bot && adapterFor(bot.channel);
    const [named, later] = adapter?.knowsUsersByPhone
      ? await Promise.all([this.names.complete(owner, given), this.names.laterNames(owner, given)])
      : [given, []];
    const keyed = named.map(({ to, user }, index) => ({
      to,
      keys: namesOf(user)
        .concat(later[index] ?? [], adapter?.otherSpellingOf?.(to.chat_id) ?? [])
        .map((name) => chatKeyOf(owner, to.account_id, name)),
    }));
    const rows = await this.database.run(SELECT_MUTED, [keyed.flatMap(({ keys }) => keys)]);
    const muted = new Set(rows.map(({ key }) => key));
    return new Set(keyed.filter(({ keys }) => keys.some((key) => muted.has(key))).map(({ to }) => to));
  }

  /** For a send, made at `atMs`, which found that the user had blocked the bot or the group had removed it. */
  blocked(tenant_id: string, bot_id: string, { account_id, chat_id }: Chat, atMs: number): Effect[] {
    // The event that would lift it names a Telegram channel by its id.
    if (chat_id.startsWith('@')) return [];
    const change = { reasons: ['blocked' as const], isMuted: true, atMs };
    return muteEffects({ tenant_id, bot_id }, account_id, [chat_id], change);
  }
}
