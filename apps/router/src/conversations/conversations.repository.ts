import { Injectable } from '@nestjs/common';
import { MoreThan } from 'typeorm';
import { Batcher } from '#concurrency';
import type { ConversationState } from '#contracts';
import { Database, type Reach, statement } from '#database';
import { SCHEMA } from '../schema.js';
import { ConversationEntity, type ConversationRow } from './entities.js';

/** A lookup for each id, so that the plan does not depend on how large the table was when it was made. */
const SELECT_STATES = statement<{ state: string | null }>(`
  SELECT (SELECT state FROM ${SCHEMA}.conversations WHERE id = wanted.id) FROM unnest($1::uuid[]) AS wanted (id)`);

export type ConversationFilter = Partial<Record<'tenant_id' | 'bot_id' | 'chat_id', string>>;

export function parseState(state: string | null): ConversationState {
  return state === null ? {} : (JSON.parse(state) as ConversationState);
}

@Injectable()
export class ConversationsRepository {
  private readonly states = new Batcher<string, ConversationState>(async (ids) =>
    (await this.database.run(SELECT_STATES, [ids])).map(({ state }) => parseState(state)),
  );

  constructor(private readonly database: Database) {}

  /** Read after the claim, so it holds whatever the lane's last job committed. */
  stateOf(conversationId: string): Promise<ConversationState> {
    return this.states.add(conversationId);
  }

  find(reach: Reach, id: string): Promise<ConversationRow | null> {
    return this.database
      .for(reach)
      .repository(ConversationEntity, (rows) => rows.findOne({ where: { id }, relations: { user: true } }));
  }

  list(
    reach: Reach,
    filter: ConversationFilter,
    afterId: string | undefined,
    take: number,
  ): Promise<ConversationRow[]> {
    const where = { ...filter, ...(afterId && { id: MoreThan(afterId) }) };
    return this.database
      .for(reach)
      .repository(ConversationEntity, (rows) =>
        rows.find({ where, relations: { user: true }, order: { id: 'ASC' }, take }),
      );
  }
}
