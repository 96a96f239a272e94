import { expect, it, onTestFinished, vi } from 'vitest';
import { BACKGROUND, BacklogCensus } from '../src/backlog-census.js';
import { createLanes } from './support.js';

const GATES = { admit: () => ({ room: Infinity }) };

/** The first word of each statement that a census of so many jobs runs, up to its second count. */
async function statementsOver(jobs) {
  const { database, schema, sql } = await createLanes();
  await sql(`
    INSERT INTO ${schema}.jobs (lane, id, bulk, gate, tenant_id, parcel)
    SELECT gen_random_uuid(), gen_random_uuid(), false, 'handler', 'acme', '{}' FROM generate_series(1, ${jobs})`);
  const run = vi.spyOn(database, 'run');
  const census = new BacklogCensus(database, { announce() {} }, schema, 'router', Infinity, GATES);
  onTestFinished(() => census.stop());
  census.start();
  const texts = () => run.mock.calls.map(([{ text }]) => text);
  await expect.poll(() => texts().filter((text) => text.includes('count_jobs')).length).toBeGreaterThan(1);
  return texts().map((text) => text.trim().split(' ')[0]);
}

it('vacuums a large backlog before it counts it again', async () => {
  const verbs = await statementsOver(50_000);
  expect(verbs.slice(0, 3)).toEqual(['SELECT', 'VACUUM', 'SELECT']);
});

it('leaves a small one to autovacuum', async () => {
  const verbs = await statementsOver(1000);
  expect(verbs).not.toContain('VACUUM');
});

it('finds a backlog full by the jobs that users wait for', async () => {
  const { database, schema, sql } = await createLanes();
  const background = `route:${BACKGROUND}crm`;
  const lanes = [
    ['plain', 'handler', 5],
    ['mixed', 'handler', 5],
    ['mixed', background, 3],
    ['spared', 'handler', 4],
    ['spared', background, 9],
  ];
  for (const [tenant, gate, jobs] of lanes) {
    await sql(`
      WITH lane AS (
        INSERT INTO ${schema}.lanes (key, id, due_at, bulk, gate, tenant_id, parcel)
        VALUES (gen_random_uuid(), gen_random_uuid(), now(), false, '${gate}', '${tenant}', '{}') RETURNING *
      )
      INSERT INTO ${schema}.jobs (lane, id, bulk, gate, tenant_id, parcel)
      SELECT key, gen_random_uuid(), bulk, gate, tenant_id, parcel FROM lane, generate_series(2, ${jobs})`);
  }
  const announce = vi.fn();
  const census = new BacklogCensus(database, { announce }, schema, 'router', 5, GATES);
  onTestFinished(() => census.stop());
  census.start();
  await expect.poll(() => announce.mock.lastCall?.[1].full.sort()).toEqual(['mixed', 'plain']);
});
