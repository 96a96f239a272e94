import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { asOwner, createDatabase } from '../../../test/support/clean-slate.js';
import { workerServers } from '../../../test/support/worker-servers.js';
import { HELD_LOOKUPS } from '../src/subscriptions/held.js';

// A plan that is made now is kept through a first import, until autovacuum analyses the table.
it("finds a user's subscriptions without reading everyone's, by a plan for the empty table", async () => {
  const { urls, template } = workerServers();
  const client = new pg.Client(asOwner(await createDatabase(urls.database, template)));
  await client.connect();
  onTestFinished(() => client.end());

  const key = randomUUID();
  const row = { user_key: key, topic: 'news', tenant_id: 'acme', bot_id: 'bot', user_id: '1', depth: 0 };
  const changes = ['join', 'leave'].map((kind) => ({
    kind,
    keys: [key],
    row: { ...row, conversation_id: key, causes: [randomUUID()] },
  }));
  await client.query('BEGIN');
  await client.query('SELECT router.change_subscriptions($1)', [JSON.stringify(changes)]);
  for (const lookup of HELD_LOOKUPS) await client.query(lookup.select('$1'), [key]);

  const { rows } = await client.query(
    `SELECT indexrelid::regclass::text AS name FROM pg_index
     WHERE indrelid = 'router.subscriptions'::regclass AND pg_stat_get_xact_numscans(indexrelid) > 0 ORDER BY 1`,
  );
  expect(rows.map(({ name }) => name)).toEqual([
    'router.subscriptions_by_phone',
    'router.subscriptions_pkey',
  ]);
});
