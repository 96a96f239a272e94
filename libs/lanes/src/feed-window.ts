import { FEED_LIMITS, type FeedPage, type FeedQuery } from '#contracts';
import { type Database, isoOfMicros, microsOf, statement } from '#database';

/**
 * A row bears the time at which its transaction began, so one may yet commit behind those that are visible. None
 * can behind the oldest transaction that a service has open. The margin is for one that has not yet reported its start.
 */
const HORIZON = statement<{ us: string }>(`
  SELECT ${microsOf(`least(now() - interval '250 milliseconds', min(xact_start))`)} AS us FROM pg_stat_activity
  WHERE datname = current_database() AND application_name = current_setting('application_name')`);

export interface FeedRow {
  ended_us: string;
  id: string;
  replay: number;
  /** The page was cut here, short of its limit. */
  ends_page?: boolean;
}

/** A time in microseconds and, where a page ended within a batch, the id and replay of its last row. */
export type FeedPlace = [fromUs: string, id: string | undefined, replay: string | undefined];

/** Each reads at most the query's `limit`, of what ended before `untilUs`. */
export interface FeedTable<Row> {
  newestFirst(untilUs: number): Promise<Row[]>;
  oldestFirst(untilUs: number, after: FeedPlace): Promise<Row[]>;
}

export interface FeedWindow<Row> extends Omit<FeedPage, 'data'> {
  rows: Row[];
}

function windowOf<Row>(rows: Row[], cursor: string, horizonUs: number): FeedWindow<Row> {
  const reachedUs = Number.parseInt(cursor, 10);
  const behind_ms = Math.max(0, Math.ceil((horizonUs - reachedUs) / 1000));
  return { rows, cursor, complete_until: isoOfMicros(reachedUs), behind_ms };
}

/** The next rows of a table that is followed by time, with none missed whatever order they commit in. */
export async function readFeedWindow<Row extends FeedRow>(
  database: Database,
  { cursor, limit }: FeedQuery,
  table: FeedTable<Row>,
): Promise<FeedWindow<Row>> {
  // A statement of its own, so that the next one sees whatever had committed by then.
  const horizonUs = Number((await database.run(HORIZON))[0]?.us);
  if (cursor === undefined)
    return windowOf((await table.newestFirst(horizonUs)).reverse(), String(horizonUs), horizonUs);

  const [fromUs = '', id, replay] = cursor.split('.');
  // By time and not by rows, so that a tenant's cursor says nothing of the others' traffic.
  const untilUs = Math.min(horizonUs, Number(fromUs) + FEED_LIMITS.windowMs * 1000);
  if (untilUs <= Number(fromUs)) return windowOf([], cursor, horizonUs);
  const rows = await table.oldestFirst(untilUs, [fromUs, id, replay]);
  const last = rows.find(({ ends_page }) => ends_page) ?? rows[limit - 1];
  return windowOf(rows, last ? `${last.ended_us}.${last.id}.${last.replay}` : String(untilUs), horizonUs);
}
