import { Injectable } from '@nestjs/common';
import { adapterFor } from '#channels';
import { type BotEvent, isOwnEvent, isSentNote, isUrgent, type Parcel } from '#contracts';
import { columns, Database, sqlMigration, statement, UnstorableError } from '#database';
import { SCHEMA } from '../schema.js';
import { type Alias, AliasBook, aliasKeysOf } from './alias-book.js';

export const aliasesMigration = sqlMigration(
  'Aliases1798156800101',
  `
CREATE TABLE ${SCHEMA}.aliases (
  key uuid PRIMARY KEY,
  tenant_id text NOT NULL,
  name text NOT NULL,
  original text NOT NULL,
  holder text,
  former text,
  written_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX aliases_by_original ON ${SCHEMA}.aliases (original);
CREATE INDEX aliases_by_former ON ${SCHEMA}.aliases (former) WHERE former IS NOT NULL;
`,
);

/** A lookup for each key, so that the plan does not depend on how large the table was when it was made. */
const SELECT = statement<Alias>(`
  SELECT alias.* FROM unnest($1::uuid[]) AS wanted (key),
  LATERAL (SELECT key, tenant_id, name, original, holder, former FROM ${SCHEMA}.aliases WHERE key = wanted.key LIMIT 1) alias`);

const GIVEN = `unnest($1::uuid[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::boolean[])
  AS given (key, tenant_id, name, original, holder, former, was_read)`;
const insertWhere = (condition: string): string => `
  INSERT INTO ${SCHEMA}.aliases (key, tenant_id, name, original, holder, former)
  SELECT key, tenant_id, name, original, holder, former FROM ${GIVEN} WHERE ${condition} ORDER BY key`;

/** Writes nothing, and fails, if an alias that was not there to be read is there now. */
const WRITE = statement(`
  WITH added AS (${insertWhere('NOT was_read')}) ${insertWhere('was_read')}
  ON CONFLICT (key) DO UPDATE SET
    name = excluded.name, original = excluded.original, holder = excluded.holder, former = excluded.former, written_at = now()`);

const TRIES_MAX = 5;

/** A replay was given its conversation the first time, and the router's own events are raised in theirs. */
function needsResolving({ replay, body }: Parcel<BotEvent>): boolean {
  const mayHaveAlias = body.migration !== undefined || adapterFor(body.channel).mayHaveAlias?.(body);
  return replay === 0 && mayHaveAlias === true && !isUrgent(body) && (!isOwnEvent(body) || isSentNote(body));
}

/** Keeps a chat in one conversation, and one lane, when its id changes. */
@Injectable()
export class Aliases {
  constructor(private readonly database: Database) {}

  async resolve(parcels: Parcel<BotEvent>[]): Promise<Parcel<BotEvent>[]> {
    const doubtful = new Set(parcels.filter(needsResolving));
    if (doubtful.size === 0) return parcels;

    for (let tries = 1; ; tries += 1) {
      try {
        return await this.resolveAmong(parcels, doubtful);
      } catch (error) {
        // A chat's old and new ids come by different shards, and the other may have linked them meanwhile.
        if (!(error instanceof UnstorableError) || tries === TRIES_MAX) throw error;
      }
    }
  }

  private async resolveAmong(
    parcels: Parcel<BotEvent>[],
    doubtful: Set<Parcel<BotEvent>>,
  ): Promise<Parcel<BotEvent>[]> {
    const keys = new Set([...doubtful].flatMap(({ body }) => aliasKeysOf(body)));
    const stored = await this.database.run(SELECT, [[...keys]]);
    const book = new AliasBook(stored);
    const resolved = parcels.map((parcel) => {
      const { body } = parcel;
      const conversation_id = doubtful.has(parcel) ? book.conversationOf(body) : body.conversation_id;
      return conversation_id === body.conversation_id
        ? parcel
        : { ...parcel, lane: conversation_id, body: { ...body, conversation_id } };
    });
    if (book.changed.size > 0) await this.write([...book.changed.values()], stored);
    return resolved;
  }

  private async write(changed: Alias[], stored: Alias[]): Promise<void> {
    const read = new Set(stored.map(({ key }) => key));
    await this.database.run(WRITE, [
      ...columns(changed, 'key', 'tenant_id', 'name', 'original', 'holder', 'former'),
      changed.map(({ key }) => read.has(key)),
    ]);
  }
}
