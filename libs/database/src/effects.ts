import { arrayOf, type Scalar, typedColumns } from './arrays.js';
import { type Statement, statement, unprepared } from './statement.js';

/** Each connection keeps what it has prepared, so rarer combinations of writers are planned every time. */
const PREPARED_MAX = 64;

/** A name other than `job` and `n`, and a type of one word. */
const COLUMN = /^\s*(?!"?(?:job|n)\b)"?(\w+)"? (\w+)\s*$/;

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

/** Each column's type, by its name. */
type Fields = Record<string, string>;

interface Writer extends Writing<object> {
  id: number;
  fields: Fields;
}

type Cells = Partial<Record<string, Scalar>>;

/** One writer's rows, and the number of the group that each came in. */
interface Batch {
  writer: Writer;
  jobs: number[];
  rows: Cells[];
}

/** A change that is not made at once, but commits with whatever caused it. */
export interface Effect {
  writer: Writer;
  row: object;
}

let writerCount = 0;

function fieldsOf(columns: string): Fields {
  const fields: Fields = {};
  for (const column of columns.split(',')) {
    const [, name, type] = COLUMN.exec(column) ?? [];
    if (!name || !type || Object.hasOwn(fields, name))
      throw new Error(`an effect cannot have the column "${column.trim()}"`);
    fields[name] = type;
  }
  return fields;
}

/** An array for each column: rows in JSON cost more both to write and to read. */
function valuesOf({ writer, jobs, rows }: Batch): unknown[] {
  return [arrayOf('int', jobs), arrayOf('int', [...rows.keys()]), ...typedColumns(rows, writer.fields)];
}

/** Declares one kind of effect, and returns the function that makes one from a row. */
export function effectWriter<Row extends { [Key in keyof Row]: Scalar }>(
  writing: Writing<Row>,
): (row: Row) => Effect {
  writerCount += 1;
  const writer = { ...writing, id: writerCount, fields: fieldsOf(writing.columns) };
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
  for(groups: readonly (readonly Effect[])[]): { statement: Statement<Row>; values: unknown[] } {
    const batches = new Map<Writer, Batch>();
    groups.forEach((effects, index) => {
      for (const { writer, row } of effects) {
        let batch = batches.get(writer);
        if (!batch) batches.set(writer, (batch = { writer, jobs: [], rows: [] }));
        batch.jobs.push(index + 1);
        batch.rows.push(row as Cells);
      }
    });
    const sorted = [...batches.values()].sort((one, other) => one.writer.id - other.writer.id);
    return {
      statement: this.statementOf(sorted.map(({ writer }) => writer)),
      values: sorted.flatMap(valuesOf),
    };
  }

  private statementOf(writers: Writer[]): Statement<Row> {
    const key = writers.map(({ id }) => id).join();
    const known = this.prepared.get(key);
    if (known) return known;
    let parameter = this.firstParameter;
    const next = (type: string): string => `$${parameter++}::${type}[]`;
    const text = this.sqlOf(writers.map((writer, index) => this.expressionsOf(writer, index, next)).join(''));
    if (this.prepared.size === PREPARED_MAX) return unprepared(text);
    const made = statement<Row>(text);
    this.prepared.set(key, made);
    return made;
  }

  /** The subquery keeps the planner from expecting fewer than ten rows, or it would plan each small batch anew. */
  private expressionsOf({ fields, writes }: Writer, index: number, next: (type: string) => string): string {
    const unnested = ([name, type]: [string, string]): string => `unnest(${next(type)}) AS "${name}"`;
    const rows = `
      effects_${index} AS (
        SELECT * FROM (
          SELECT unnest((SELECT ${next('int')})) AS job, unnest(${next('int')}) AS n,
                 ${Object.entries(fields).map(unnested).join(', ')}
        ) effect WHERE ${this.condition}
      ),`;
    const named = `WITH effects AS NOT MATERIALIZED (TABLE effects_${index})`;
    return rows + writes.map((write, part) => `\nwrite_${index}_${part} AS (${named} ${write}),`).join('');
  }
}
