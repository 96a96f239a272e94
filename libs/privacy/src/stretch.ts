import { MIB } from '#contracts';
import { type Bind, compose, type Database, type Queries } from '#database';
import type { TenantTable } from './catalog.js';
import type { Row } from './holding.js';

const PAGE_ROWS_MAX = 500;

/** A page ends with the row that takes it past this, so that it fits a broker message. */
const PAGE_BYTES = MIB;

export type Condition = (bind: Bind) => string;

function keyOf({ key }: TenantTable): string {
  return key.map((column) => `t."${column}"`).join(', ');
}

function keyAsText({ key }: TenantTable): string {
  return `ARRAY[${key.map((column) => `t."${column}"::text`).join(', ')}]`;
}

/** The first column is bounded by itself too: the planner takes two comparisons of rows for much of the table. */
function compare(table: TenantTable, operator: '>' | '<=', key: string[] | undefined, bind: Bind): string {
  if (!key) return 'true';
  const whole = `(${keyOf(table)}) ${operator} (${key.map(bind).join(', ')})`;
  return key.length > 1 ? `${whole} AND t."${table.key[0]}" ${operator[0]}= ${bind(key[0])}` : whole;
}

/**
 * One tenant's rows among a bounded run of a table's primary key. So a statement costs the same however few of a
 * huge table's rows match, and no message has to pay for an index.
 */
export class Stretch {
  private constructor(
    private readonly queries: Queries,
    private readonly table: TenantTable,
    private readonly tenantId: string,
    private readonly after: string[] | undefined,
    /** Absent at the table's end. */
    readonly last: string[] | undefined,
  ) {}

  static async of(
    database: Database,
    table: TenantTable,
    tenantId: string,
    after: string[] | undefined,
    rows: number,
  ): Promise<Stretch> {
    // Not confined: it reads only keys, and must count those of every tenant.
    const [edge] = await database.run(
      ...compose<{ key: string[] }>(
        (bind) => `
          SELECT ${keyAsText(table)} AS key FROM (
            SELECT ${keyOf(table)} FROM ${table.name} t WHERE ${compare(table, '>', after, bind)}
            ORDER BY ${keyOf(table)} OFFSET ${bind(rows - 1)} LIMIT 1
          ) t`,
      ),
    );
    return new Stretch(database.for({ tenantId }), table, tenantId, after, edge?.key);
  }

  /** The first page of the rows that match, with their JSON parsed, and the key to go on after. */
  async read(condition: Condition): Promise<{ rows: Row[]; last: string[] | undefined }> {
    const { name, also, json = [] } = this.table;
    const page = await this.queries.run(
      ...compose<{ key: string[]; row: Row; is_full: boolean }>(
        (bind) => `
          SELECT key, row, n = ${PAGE_ROWS_MAX} OR bytes >= ${PAGE_BYTES} AS is_full FROM (
            SELECT *, count(*) OVER so_far AS n, sum(octet_length(row::text)) OVER so_far AS bytes FROM (
              SELECT ${keyAsText(this.table)} AS key, to_json(t) AS row FROM (
                SELECT t.* ${also ? `, ${also}` : ''} FROM ${name} t WHERE ${this.where(condition, bind)}
                ORDER BY ${keyOf(this.table)} LIMIT ${PAGE_ROWS_MAX}
              ) t
            ) found WINDOW so_far AS (ROWS UNBOUNDED PRECEDING)
          ) sized WHERE bytes - octet_length(row::text) < ${PAGE_BYTES} ORDER BY n`,
      ),
    );
    for (const { row } of page) {
      for (const column of json) if (typeof row[column] === 'string') row[column] = JSON.parse(row[column]);
    }
    const end = page.at(-1);
    return { rows: page.map(({ row }) => row), last: end?.is_full ? end.key : this.last };
  }

  async delete(condition: Condition): Promise<number> {
    const [row] = await this.queries.run(
      ...compose<{ count: number }>(
        (bind) => `
          WITH gone AS (DELETE FROM ${this.table.name} t WHERE ${this.where(condition, bind)} RETURNING 1)
          SELECT count(*)::int FROM gone`,
      ),
    );
    return row?.count ?? 0;
  }

  /** The condition that picks out rows which `read` returned. */
  among(rows: Row[]): Condition {
    const { name, key } = this.table;
    const keys = rows.map((row) => Object.fromEntries(key.map((column) => [column, row[column]])));
    const columns = keyOf(this.table);
    return (bind) =>
      `(${columns}) IN (SELECT ${columns} FROM json_populate_recordset(NULL::${name}, ${bind(JSON.stringify(keys))}) t)`;
  }

  async run(write: (bind: Bind) => string): Promise<void> {
    await this.queries.run(...compose(write));
  }

  private where(condition: Condition, bind: Bind): string {
    const { table, tenantId, after, last } = this;
    const range = `${compare(table, '>', after, bind)} AND ${compare(table, '<=', last, bind)}`;
    return `t.tenant_id = ${bind(tenantId)} AND ${range} AND (${condition(bind)})`;
  }
}
