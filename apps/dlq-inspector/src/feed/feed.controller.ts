import { Controller } from '@nestjs/common';
import { z } from 'zod';
import { type DeadLetter, type FeedPage, type FeedRecord, feedsApi, LIMITS } from '#contracts';
import { Database, isoOfMicros, microsOf, type Statement, statement, timeOfMicros } from '#database';
import { type FeedRow, readFeedWindow } from '#lanes';
import { type RequestTo, Serves } from '#service';
import { SCHEMA } from '../schema.js';

interface Row extends FeedRow {
  letter: string;
}

const PAGE_BYTES = LIMITS.deadLetterPageBytes;

const text = z.string().optional();

/** Where an event or a message names its chat. A payload may be neither. */
const addressSchema = z
  .object({
    to: z.object({ chat_id: text }).optional(),
    chat: z.object({ id: text }).optional(),
    user: z.object({ phone: text }).optional(),
  })
  .catch({});

// A replay that dies again has a new id, so the cursor needs no replay.
function lettersWhere(condition: string, direction: 'ASC' | 'DESC'): Statement<Row> {
  const order = `ORDER BY stored_at ${direction}, id ${direction}`;
  return statement(`
    SELECT id, 0 AS replay, ${microsOf('stored_at')} AS ended_us, letter, bytes >= ${PAGE_BYTES} AS ends_page FROM (
      SELECT id, stored_at, letter, sum(octet_length(letter)) OVER (${order}) AS bytes FROM (
        SELECT id, stored_at, letter FROM ${SCHEMA}.dead_letters
        WHERE status = 'open' AND stored_at < ${timeOfMicros('$1')} AND ${condition}
          AND ($3::text IS NULL OR tenant_id = $3) AND ($4::text IS NULL OR bot_id = $4)
        ${order} LIMIT $2
      ) page
    ) sized WHERE bytes - octet_length(letter) < ${PAGE_BYTES} ${order}`);
}

const FROM = timeOfMicros('$5');
const NEWEST = lettersWhere('true', 'DESC');
const AFTER = lettersWhere(
  `stored_at >= ${FROM} AND ($6::uuid IS NULL OR (stored_at, id) > (${FROM}, $6))`,
  'ASC',
);

/** Without its payload. None if it is of another chat than the one wanted, which has no column to search. */
function recordsOf(row: Row, wantedChat: string | undefined): FeedRecord[] {
  const letter = JSON.parse(row.letter) as DeadLetter;
  const { id, replay, tenant_id, bot_id, trace_id, stage, reason, detail, errors } = letter;
  const { chat, to, user } = addressSchema.parse(letter.payload);
  const chat_id = chat?.id ?? to?.chat_id ?? null;
  if (wantedChat !== undefined && ![chat_id, user?.phone].includes(wantedChat)) return [];
  const times = { accepted_at: letter.created_at, ended_at: isoOfMicros(row.ended_us) };
  return [
    {
      id,
      replay,
      tenant_id,
      bot_id,
      chat_id,
      trace_id,
      status: 'dead',
      stage,
      reason,
      detail,
      errors,
      ...times,
    },
  ];
}

@Controller()
export class FeedController {
  constructor(private readonly database: Database) {}

  @Serves(feedsApi.deadLetters)
  async follow({ caller, query }: RequestTo<typeof feedsApi.deadLetters>): Promise<FeedPage> {
    const { limit, tenant_id, bot_id, chat_id } = query;
    const select = (letters: Statement<Row>, untilUs: number, ...more: unknown[]): Promise<Row[]> =>
      this.database.for(caller).run(letters, [untilUs, limit, tenant_id, bot_id, ...more]);
    const { rows, ...place } = await readFeedWindow(this.database, query, {
      newestFirst: (untilUs) => select(NEWEST, untilUs),
      oldestFirst: (untilUs, [fromUs, id]) => select(AFTER, untilUs, fromUs, id),
    });
    return { data: rows.flatMap((row) => recordsOf(row, chat_id)), ...place };
  }
}
