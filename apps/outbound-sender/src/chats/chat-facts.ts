import { Injectable } from '@nestjs/common';
import { Batcher } from '#concurrency';
import type { ChatFact, FactKind } from '#contracts';
import { Database, statement } from '#database';
import { SCHEMA } from '../schema.js';

export type OwnedFact = ChatFact & { tenant_id: string };

/** What holds for a chat now. */
export type Facts = Partial<Record<FactKind, { value: string; atMs: number }>>;

/** Stores the facts in a JSON list, each unless a later one of its kind is known. */
export function upsertFacts(list: string): string {
  return `
    INSERT INTO ${SCHEMA}.chat_facts AS known (chat, kind, tenant_id, value, known_at, ends_at)
    SELECT DISTINCT ON (chat, kind) chat, kind, tenant_id, value, to_timestamp(at_ms / 1000),
           coalesce(to_timestamp((at_ms + lasts_ms) / 1000), 'infinity')
    FROM ROWS FROM (json_to_recordset(${list}) AS (chat uuid, kind text, tenant_id text, value text, at_ms float8, lasts_ms float8))
      WITH ORDINALITY AS fact (chat, kind, tenant_id, value, at_ms, lasts_ms, n)
    ORDER BY chat, kind, at_ms DESC, n DESC
    ON CONFLICT (chat, kind) DO UPDATE SET value = excluded.value, known_at = excluded.known_at, ends_at = excluded.ends_at
    WHERE excluded.known_at >= known.known_at`;
}

const UPSERT = statement(upsertFacts('$1'));

/**
 * A lookup for each chat, so that the plan does not depend on how large the table was when it was made. With a plain
 * `ends_at > now()`, a table without statistics would have its index of ends read whole for each.
 */
const SELECT = statement<{ facts: Facts | null }>(`
  SELECT (
    SELECT json_object_agg(kind, json_build_object('value', value, 'atMs', date_part('epoch', known_at) * 1000))
    FROM ${SCHEMA}.chat_facts WHERE chat = wanted.chat AND ends_at > greatest(now(), known_at)
  ) AS facts FROM unnest($1::uuid[]) AS wanted (chat)`);

@Injectable()
export class ChatFacts {
  private readonly reading = new Batcher<string, Facts>(async (chats) =>
    (await this.database.run(SELECT, [chats])).map(({ facts }) => facts ?? {}),
  );

  constructor(private readonly database: Database) {}

  of(chatLane: string): Promise<Facts> {
    return this.reading.add(chatLane);
  }

  async record(facts: readonly OwnedFact[]): Promise<void> {
    if (facts.length > 0) await this.database.run(UPSERT, [JSON.stringify(facts)]);
  }
}
