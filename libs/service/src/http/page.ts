import type { Page } from '#contracts';

/** `rows` were fetched with one more than `limit`, which shows whether another page follows. */
export function pageOf<Row, Item>(
  rows: Row[],
  limit: number,
  cursorOf: (row: Row) => string,
  show: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { data: rows.slice(0, limit).map(show), next_cursor: last ? cursorOf(last) : null };
}
