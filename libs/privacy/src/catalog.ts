import { type Database, statement } from '#database';
import { type Holding, withheld } from './holding.js';

/** A table that has a `tenant_id`, and what is declared of it. */
export interface TenantTable extends Holding {
  /** With its schema. */
  name: string;
  /** The columns of its primary key. */
  key: string[];
}

const SELECT_TABLES = statement<{ table: string; key: string[] }>(`
  SELECT relname AS table, ARRAY(
    SELECT k.attname::text FROM pg_index, unnest(indkey) WITH ORDINALITY AS part (number, n), pg_attribute k
    WHERE indrelid = c.oid AND indisprimary AND (k.attrelid, k.attnum) = (c.oid, number) ORDER BY n
  ) AS key
  FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = 'tenant_id'
  WHERE relnamespace = $1::text::regnamespace AND relkind = 'r' ORDER BY relname`);

/** In the order declared. Those that no one declared follow: they go with their tenant, and may hold secrets. */
export async function tenantTablesOf(
  database: Database,
  schema: string,
  holdings: Holding[],
): Promise<TenantTable[]> {
  const keys = new Map((await database.run(SELECT_TABLES, [schema])).map(({ table, key }) => [table, key]));
  const undeclared = [...keys.keys()]
    .filter((table) => !holdings.some((holding) => holding.table === table))
    .map(withheld);
  return [...holdings, ...undeclared].map((holding) => {
    const name = `${schema}.${holding.table}`;
    const key = keys.get(holding.table);
    if (!key?.length) throw new Error(`${name} needs a tenant_id and a primary key; run "relevo migrate"`);
    return { ...holding, name, key };
  });
}
