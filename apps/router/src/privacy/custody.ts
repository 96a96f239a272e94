import type { Bind } from '#database';
import {
  type Custody,
  type Holding,
  laneHoldings,
  type Person,
  QUOTA_HOLDINGS,
  SCHEDULE_HOLDING,
  without,
} from '#privacy';
import { FEATURES } from '../features.js';
import { SCHEMA } from '../schema.js';
import { userKeysOf } from './identity-records.js';

/** A shared conversation only forgets that they wrote last. Its state is the group's. */
const conversations: Holding = {
  table: 'conversations',
  json: ['state'],
  show: (row, person) =>
    person && !person.conversations.includes(String(row.id))
      ? { id: row.id, bot_id: row.bot_id, chat_id: row.chat_id, shared: true }
      : row,
  user: {
    where: (person, bind) =>
      `t.id = ANY (${bind(person.conversations)}) OR t.last_user = ANY (${bind(userKeysOf(person))})`,
    erase(rows, person, bind) {
      const [found, own] = [bind(rows.map(({ id }) => id)), bind(person.conversations)];
      return `
        WITH gone AS (DELETE FROM ${SCHEMA}.conversations WHERE id = ANY (${found}) AND id = ANY (${own}))
        UPDATE ${SCHEMA}.conversations SET last_user = NULL WHERE id = ANY (${found}) AND id <> ALL (${own})`;
    },
  },
};

/**
 * An earlier user of the number has a conversation keyed by it, which without an alias its next user would get. Or
 * their row still has it, and would lead a repeat of this erasure to them. The person's own rows on other bots are
 * neither.
 */
const shieldsAnother = ({ bot_id, ids }: Person, bind: Bind): string => `(EXISTS (
  SELECT FROM ${SCHEMA}.aliases other
  WHERE other.tenant_id = t.tenant_id AND other.original = t.name AND other.original NOT IN (t.original, coalesce(t.former, ''))
    AND other.name <> ALL (${bind(ids)})
) OR EXISTS (SELECT FROM ${SCHEMA}.users WHERE tenant_id = t.tenant_id AND bot_id = ${bind(bot_id)} AND phone = t.name))`;

const VACANT = `t.name || ' erased'`;

const aliases: Holding = {
  table: 'aliases',
  // The other columns can name an earlier user of a number.
  show: (row, person) => (person ? { name: row.name, written_at: row.written_at } : without(row, 'key')),
  user: {
    where: (person, bind) =>
      `t.key = ANY (${bind(person.aliases)}) AND (t.original = ${VACANT} AND t.holder IS NULL) IS NOT TRUE`,
    erase(rows, person, bind) {
      const shields = shieldsAnother(person, bind);
      const found = `t.key = ANY (${bind(rows.map(({ key }) => key))})`;
      return `
        WITH gone AS (DELETE FROM ${SCHEMA}.aliases t WHERE ${found} AND NOT ${shields})
        UPDATE ${SCHEMA}.aliases t SET original = ${VACANT}, holder = NULL, former = NULL WHERE ${found} AND ${shields}`;
    },
  },
};

export const custody: Custody = {
  service: 'router',
  schema: SCHEMA,
  holdings: [
    // Before the lanes, where what is due is headed.
    SCHEDULE_HOLDING,
    ...laneHoldings(
      SCHEMA,
      ({ bot_id, conversations: own, chats, ids }, bind) =>
        `t.bot_id = ${bind(bot_id)} AND (t.lane = ANY (${bind(own)}) OR t.chat_id = ANY (${bind(chats)}) OR t.phone = ANY (${bind(ids)}))`,
    ),
    ...FEATURES.flatMap(({ holdings = [] }) => holdings),
    conversations,
    { table: 'users', user: { where: (person, bind) => `t.id = ANY (${bind(userKeysOf(person))})` } },
    aliases,
    ...QUOTA_HOLDINGS,
  ],
};
