import { INDEXED_PLPGSQL, type Migration, sqlMigration } from '#database';
import { expectingNoConflict } from './functions.js';

/** `record_endings` stores how the jobs numbered in `held` ended. One that has not ended has no id. */
export function endingsMigration(schema: string): Migration {
  const insert = `
    INSERT INTO ${schema}.endings (id, replay, tenant_id, ending)
    SELECT ids[n], replays[n], tenant_ids[n], endings[n] FROM unnest(held) n WHERE ids[n] IS NOT NULL`;
  const replace = `${insert} ON CONFLICT (id, replay) DO UPDATE SET ended_at = now(), ending = excluded.ending`;
  return sqlMigration(
    'Endings1798700000001',
    `
CREATE FUNCTION ${schema}.record_endings(held int[], ids uuid[], replays int[], tenant_ids text[], endings text[])
RETURNS void ${INDEXED_PLPGSQL} AS $$
BEGIN
  ${expectingNoConflict(`${insert};`, `${replace};`)}
END $$;`,
  );
}
