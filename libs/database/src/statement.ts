import { createHash } from 'node:crypto';

/** SQL that each connection prepares once. */
export interface Statement<Row = never> {
  name: string;
  text: string;
  /** Never set: it carries the type of the rows. */
  row?: Row;
}

export function statement<Row = never>(text: string): Statement<Row> {
  return { name: createHash('sha256').update(text).digest('base64url'), text };
}

/** Planned for its values each time, and kept by no connection. */
export function unprepared<Row = never>(text: string): Statement<Row> {
  return { name: '', text };
}

/** Makes a value a parameter of the statement being written, and returns its placeholder. */
export type Bind = (value: unknown) => string;

/** An unprepared statement whose text depends on what is asked, and its values. */
export function compose<Row = never>(write: (bind: Bind) => string): [Statement<Row>, unknown[]] {
  const values: unknown[] = [];
  return [unprepared(write((value) => `$${values.push(value)}`)), values];
}

/**
 * For a column that only labels something, such as a name: Postgres refuses NUL and lone surrogates. What must
 * come back whole is stored as JSON in a `text` column, where both are escaped.
 */
export function storableText(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD');
}

/**
 * The same test, in a form that no index can serve, which leaves the planner the index that finds the row. While a table
 * is empty, reading a whole partial index looks cheapest, and that plan is kept until the table is next analysed.
 */
export function unindexed(condition: string): string {
  return `(${condition}) IS TRUE`;
}
