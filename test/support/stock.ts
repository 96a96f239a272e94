import { withRedis } from './clean-slate.js';
import type { Installation } from './installation.js';

/** Every table of every schema, from the catalog, so that a new one is covered without anyone remembering. */
export function tablesOf(relevo: Installation) {
  return relevo.sql(`
    SELECT nspname || '.' || relname AS name, relname AS table,
           EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attname = 'tenant_id') AS has_tenant,
           EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary) AS has_key
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relkind IN ('r', 'p') AND nspname !~ '^pg_|^information_schema$' ORDER BY 1`);
}

/** Every row of the database, as text. */
export async function rowsOf(
  relevo: Installation,
): Promise<{ name: string; tenant?: string; row: string }[]> {
  const selects = (await tablesOf(relevo)).map(
    ({ name, has_tenant }) =>
      `SELECT '${name}' AS name, ${has_tenant ? 'tenant_id' : 'NULL'} COLLATE "C" AS tenant, t::text COLLATE "C" AS row FROM ${name} t`,
  );
  return relevo.sql(`SELECT * FROM (${selects.join(' UNION ALL ')}) rows ORDER BY 1, 3`);
}

/** The tables, and the Redis keys that are not about to expire, in which any of the markers occurs. */
export async function placesWith(relevo: Installation, markers: string[]) {
  const isMarked = (text: string) => markers.some((marker) => text.includes(marker));
  const tables = (await rowsOf(relevo)).filter(({ row }) => isMarked(row)).map(({ name }) => name);
  const keys = await withRedis(relevo.urls.redis, async (redis) => {
    const found = [];
    for (const key of await redis.keys('*')) {
      const value = (await redis.type(key)) === 'string' ? await redis.get(key) : await redis.dump(key);
      const ttl = await redis.ttl(key);
      if (isMarked(`${key} ${value}`) && (ttl === -1 || ttl > 120)) found.push(key);
    }
    return found;
  });
  return [...new Set(tables), ...keys];
}
