import { type Statement, statement, unprepared } from './statement.js';

/** Each connection keeps what it has prepared, so rarer combinations of writers are planned every time. */
const PREPARED_MAX = 64;

export interface Writing<Row> {
  /** The columns of one row, as in `id uuid, state text`. */
  columns: string;
  /**
   * Statements that read from `effects`: the rows of a whole batch, with `n` rising in the order given. All writes of
   * a batch are parts of one statement, so none sees another's changes, and no two may change the same row.
   */
  writes: string[];
  /** Called after the commit. */
  committed?(row: Row): void;
}

interface Writer extends Writing<object> {
  id: number;
}

/** A change that is not made at once, but commits with whatever caused it. */
export interface Effect {
  writer: Writer;
  row: object;
}

let writerCount = 0;

/** Declares one kind of effect, and returns the function that makes one from a row. */
export function effectWriter<Row extends object>(writing: Writing<Row>): (row: Row) => Effect {
  writerCount += 1;
  const writer = { ...writing, id: writerCount };
  return (row) => ({ writer, row });
}

export function announceCommit(effects: readonly Effect[]): void {
  for (const { writer, row } of effects) writer.committed?.(row);
}

/** A statement that also writes effects. It has only the writers that a batch uses, so the others cost nothing. */
export class EffectfulStatement<Row = never> {
  private readonly prepared = new Map<string, Statement<Row>>();

  /**
   * `sqlOf` is given common table expressions, each followed by a comma. They take the parameters from
   * `$firstParameter` on. `condition` may test `job`, the number from 1 of the group that a row came in.
   */
  constructor(
    private readonly sqlOf: (writes: string) => string,
    private readonly firstParameter: number,
    private readonly condition = 'true',
  ) {}

  /** The statement for these groups of effects, and the values to append to the caller's own. */
  for(groups: readonly (readonly Effect[])[]): { statement: Statement<Row>; values: Buffer[] } {
    const rowsByWriter = new Map<Writer, object[]>();
    groups.forEach((effects, index) => {
      for (const { writer, row } of effects) {
        const rows = rowsByWriter.get(writer) ?? [];
        // Not a spread, which showed in the profile.
        if (rows.push(Object.assign({ job: index + 1, n: rows.length }, row)) === 1)
          rowsByWriter.set(writer, rows);
      }
    });
    const writers = [...rowsByWriter.keys()].sort((one, other) => one.id - other.id);
    // As bytes, since a long text that is alive at a minor collection stays until the next major one.
    // Postgres reads them as the binary form of `json`, which unlike that of `jsonb` is the text itself.
    const values = writers.map((writer) => Buffer.from(JSON.stringify(rowsByWriter.get(writer))));
    return { statement: this.statementOf(writers), values };
  }

  private statementOf(writers: Writer[]): Statement<Row> {
    const key = writers.map(({ id }) => id).join();
    const known = this.prepared.get(key);
    if (known) return known;
    const text = this.sqlOf(writers.map((writer, index) => this.expressionsOf(writer, index)).join(''));
    if (this.prepared.size === PREPARED_MAX) return unprepared(text);
    const made = statement<Row>(text);
    this.prepared.set(key, made);
    return made;
  }

  private expressionsOf({ columns, writes }: Writer, index: number): string {
    const rows = `
      effects_${index} AS (
        SELECT * FROM json_to_recordset($${this.firstParameter + index}) AS effect (job int, n int, ${columns})
        WHERE ${this.condition}
      ),`;
    const named = `WITH effects AS NOT MATERIALIZED (TABLE effects_${index})`;
    return rows + writes.map((write, part) => `\nwrite_${index}_${part} AS (${named} ${write}),`).join('');
  }
}
