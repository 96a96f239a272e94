import { expect, it } from 'vitest';
import { UsageLedger } from '#quotas';
import { createLanes } from '../../lanes/test/support.js';

it("forgets each tenant's usage of over 25 months ago, and no other", async () => {
  const { schema, sql, database } = await createLanes();
  await sql(`CREATE TABLE ${schema}.quota_warnings (resets_at timestamptz)`);
  await sql(`CREATE TABLE ${schema}.suspensions (seen_at timestamptz)`);
  await sql(`
    INSERT INTO ${schema}.usage SELECT tenant_id, now() - months * interval '1 month', 'telegram', 0, months, 0
    FROM unnest('{acme,globex,initech}'::text[]) tenant_id, unnest('{0,24,26,40}'::int[]) months`);
  await new UsageLedger({ schema }, database, undefined).expire();
  expect(
    await sql(`SELECT admitted::int AS months, count(*)::int FROM ${schema}.usage GROUP BY 1 ORDER BY 1`),
  ).toEqual([
    { months: 0, count: 3 },
    { months: 24, count: 3 },
  ]);
});
