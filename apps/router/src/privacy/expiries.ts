import { type Expiry, historyExpiry } from '#privacy';
import { FEATURES } from '../features.js';
import { SCHEMA } from '../schema.js';

const hasConversation = (condition: string): string =>
  `EXISTS (SELECT FROM ${SCHEMA}.conversations c WHERE c.tenant_id = t.tenant_id AND ${condition})`;

/** Users and aliases go once no conversation needs them. */
export const EXPIRIES: Expiry[] = [
  historyExpiry(SCHEMA),
  ...FEATURES.flatMap(({ expiries = [] }) => expiries),
  {
    setting: 'conversations_days',
    table: `${SCHEMA}.conversations`,
    datedBy: 'last_event_at',
    along: 'id',
    where: `NOT EXISTS (SELECT FROM ${SCHEMA}.lanes WHERE key = t.id)`,
    // What was sent since the last event goes too, for an erasure finds it only through its conversation.
    erase: `, turns AS (DELETE FROM ${SCHEMA}.turns WHERE conversation_id = ANY (ARRAY(SELECT id FROM expired)))
      DELETE FROM ${SCHEMA}.conversations WHERE ctid = ANY (ARRAY(SELECT ctid FROM expired))`,
  },
  {
    setting: 'conversations_days',
    table: `${SCHEMA}.users`,
    datedBy: 'created_at',
    along: 'id',
    // Each by itself, since row-level security lets no index serve `t.direct_chats || t.platform_id`.
    where: ['c.last_user = t.id', 'c.chat_id = t.platform_id', 'c.chat_id = ANY (t.direct_chats)']
      .map((condition) => `NOT ${hasConversation(condition)}`)
      .join(' AND '),
  },
  {
    setting: 'conversations_days',
    table: `${SCHEMA}.aliases`,
    datedBy: 'written_at',
    along: 'key',
    // A number's alias also keeps its next user out of the conversation of an earlier one.
    where: `NOT EXISTS (
      SELECT FROM ${SCHEMA}.aliases kin WHERE kin.tenant_id = t.tenant_id AND kin.original IN (t.original, t.former, t.name)
        AND ${hasConversation('c.chat_id IN (kin.name, kin.original)')}
    )`,
  },
];
