import { Injectable } from '@nestjs/common';
import { LIMITS, partsOf, type TranscriptEntry } from '#contracts';
import { Database, type Reach, type Statement, statement } from '#database';
import type { ActionContext } from '../actions/action.js';
import { SCHEMA } from '../schema.js';

/** Where an entry is: its turn's place, and its own in the turn. */
interface Position {
  place: string;
  index: number;
}

type Context = Pick<ActionContext, 'event' | 'tenant'>;

type Order = 'oldest_first' | 'newest_first';

interface PlacedEntry extends Position {
  entry: TranscriptEntry;
}

interface Turn {
  place: string;
  entries: string;
}

/** Only as many turns of conversation $1 as hold $2 entries, since one turn can hold dozens. */
function turnsWhere(condition: string, direction: 'ASC' | 'DESC'): Statement<Turn> {
  return statement(`
    SELECT place::text, entries FROM (
      SELECT place, entries, sum(entry_count) OVER (ORDER BY place ${direction} ROWS UNBOUNDED PRECEDING) - entry_count AS passed
      FROM ${SCHEMA}.turns WHERE conversation_id = $1 AND ${condition} ORDER BY place ${direction} LIMIT $2::int
    ) turn WHERE passed < $2::int ORDER BY turn.place ${direction}`);
}

/** A page may start anywhere in a turn. */
const TURN_ENTRIES_MAX = LIMITS.repliesPerAnswer + 1;

const BESIDE_EVENT = turnsWhere('(event_id = ANY ($3::uuid[])) IS NOT TRUE', 'DESC');
// As a number, so that the plan is never one that reads every conversation's turns of that time.
const BETWEEN = turnsWhere('extract(epoch FROM ended_at) * 1000 BETWEEN $3::float8 AND $4::float8', 'DESC');
const IN_TIME = '($4::float8 IS NULL OR extract(epoch FROM ended_at) * 1000 < $4)';
const FROM_PLACE: Record<Order, Statement<Turn>> = {
  oldest_first: turnsWhere(`place >= CASE WHEN $3::bigint IS NULL THEN 0 ELSE $3 END AND ${IN_TIME}`, 'ASC'),
  newest_first: turnsWhere(
    `place <= CASE WHEN $3::bigint IS NULL THEN 9223372036854775807 ELSE $3 END AND ${IN_TIME}`,
    'DESC',
  ),
};

function entriesOf({ entries }: Turn): TranscriptEntry[] {
  return JSON.parse(entries) as TranscriptEntry[];
}

/** Reads what was said. The event that is being handled is not there yet: its turn commits as it ends. */
@Injectable()
export class Transcripts {
  constructor(private readonly database: Database) {}

  /** The latest entries, oldest first, without the event's own: a dead letter that is replayed has some. */
  before(context: Context, limit: number): Promise<TranscriptEntry[]> {
    const ids = partsOf(context.event).map(({ id }) => id);
    return this.latest(BESIDE_EVENT, context, limit, ids);
  }

  /** The latest entries of the turns that ended in that time, oldest first. */
  between(context: Context, fromMs: number, toMs: number, limit: number): Promise<TranscriptEntry[]> {
    return this.latest(BETWEEN, context, limit, fromMs, toMs);
  }

  async page(
    reach: Reach,
    conversationId: string,
    { order, after, beforeMs }: { order: Order; after?: Position; beforeMs?: number },
    take: number,
  ): Promise<PlacedEntry[]> {
    const turns = await this.database
      .for(reach)
      .run(FROM_PLACE[order], [
        conversationId,
        take + (after ? TURN_ENTRIES_MAX : 0),
        after?.place,
        beforeMs,
      ]);
    const placed = turns.flatMap((turn) => {
      const entries = entriesOf(turn).map((entry, index) => ({ place: turn.place, index, entry }));
      return order === 'oldest_first' ? entries : entries.reverse();
    });
    const start = placed.findIndex(({ place, index }) => place === after?.place && index === after.index) + 1;
    return placed.slice(start, start + take);
  }

  private async latest(
    select: Statement<Turn>,
    { event, tenant }: Context,
    limit: number,
    ...more: unknown[]
  ): Promise<TranscriptEntry[]> {
    // What is left from before they were turned off would pass for the latest.
    if (tenant.transcripts === false) return [];
    const turns = await this.database.run(select, [event.conversation_id, limit, ...more]);
    return turns.reverse().flatMap(entriesOf).slice(-limit);
  }
}
