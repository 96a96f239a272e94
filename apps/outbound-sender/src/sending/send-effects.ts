import { type Effect, effectWriter } from '#database';
import { type OwnedFact, upsertFacts } from '../chats/chat-facts.js';
import { SCHEMA } from '../schema.js';

// What the end of a send records, beside its history.

/** A chat that took a message is not barred. */
export const noteReached = effectWriter<{ chat: string }>({
  columns: 'chat uuid',
  writes: [
    `DELETE FROM ${SCHEMA}.chat_facts WHERE kind = 'barred' AND chat = ANY (ARRAY(SELECT chat FROM effects))`,
  ],
});

const writeFact = effectWriter<{ fact: string }>({
  columns: 'fact json',
  writes: [upsertFacts('(SELECT json_agg(fact ORDER BY n) FROM effects)')],
});

export function noteFact(fact: OwnedFact): Effect {
  return writeFact({ fact: JSON.stringify(fact) });
}

/** A part that the platform will report on. */
export const notePart = effectWriter<{ key: string; tenant_id: string; parcel: string }>({
  columns: 'key uuid, tenant_id text, parcel text',
  writes: [
    `INSERT INTO ${SCHEMA}.sent_parts (key, tenant_id, parcel)
     SELECT key, tenant_id, parcel FROM effects ON CONFLICT DO NOTHING`,
  ],
});
