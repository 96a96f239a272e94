import { type HistoryQuery, type JobRecord, LIMITS, type Page } from '#contracts';
import type { Reach } from '#database';
import type { History, HistoryEntry } from '#lanes';
import { Refusal } from '../refusal.js';
import { pageOf } from './page.js';

/** How far one request looks for the jobs that it lists. A page that ends there is short, and has a cursor. */
const READS_MAX = 10;

export async function listHistory(
  history: History,
  reach: Reach,
  { cursor, limit, ...filter }: HistoryQuery,
  isListed: (record: JobRecord) => boolean = () => true,
): Promise<Page<JobRecord>> {
  const listed: HistoryEntry[] = [];
  let before = cursor;
  for (let reads = 0; reads < READS_MAX; reads += 1) {
    const take = reads === 0 ? limit + 1 : LIMITS.pageSize;
    const entries = await history.find(filter, take, before, reach);
    listed.push(...entries.filter(({ record }) => isListed(record)));
    if (listed.length > limit || entries.length < take) {
      return pageOf(
        listed,
        limit,
        (entry) => entry.cursor,
        ({ record }) => record,
      );
    }
    before = entries.at(-1)?.cursor;
  }
  return { data: listed.map(({ record }) => record), next_cursor: before ?? null };
}

/** The job's latest replay. */
export async function showHistory(
  history: History,
  reach: Reach,
  noun: string,
  id: string,
): Promise<JobRecord> {
  const [latest] = await history.find({ id }, 1, undefined, reach);
  if (!latest) throw new Refusal('not_found', `no ${noun} has that id`);
  return latest.record;
}
