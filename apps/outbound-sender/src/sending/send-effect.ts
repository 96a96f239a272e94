import type { EffectWriter } from '#lanes';
import { type OwnedFact, upsertFacts } from '../chats/chat-facts.js';
import { SCHEMA } from '../schema.js';

/** What the end of a send records, beside its history. */
export interface SendEffect {
  /** The lane of a chat that took a message, and so is not barred. */
  reached?: string;
  facts?: OwnedFact[];
  /** Those that the platform will report on. */
  parts?: { key: string; tenant_id: string; parcel: string }[];
}

export const SEND_WRITER: EffectWriter = {
  columns: 'reached uuid, facts json, parts json',
  writes: [
    `DELETE FROM ${SCHEMA}.chat_facts WHERE kind = 'barred' AND chat = ANY (ARRAY(SELECT reached FROM effects))`,
    upsertFacts('(SELECT json_agg(fact) FROM effects, json_array_elements(facts) fact)'),
    `INSERT INTO ${SCHEMA}.sent_parts (key, tenant_id, parcel)
     SELECT sent.* FROM effects, json_to_recordset(parts) AS sent (key uuid, tenant_id text, parcel text)
     ON CONFLICT DO NOTHING`,
  ],
};
