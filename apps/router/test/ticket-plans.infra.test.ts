import { randomUUID } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { Database, EVERY_TENANT, statement } from '#database';
import { asOwner, createDatabase } from '../../../test/support/clean-slate.js';
import { workerServers } from '../../../test/support/worker-servers.js';
import { TicketsRepository } from '../src/tickets/tickets.repository.js';
import { idleOutbox } from './idle-outbox.js';

const USED_INDEXES = statement(
  "SELECT indexrelname AS name FROM pg_stat_user_indexes WHERE relname = 'tickets' AND idx_scan > 0",
);

// A plan that is made now is kept until autovacuum analyses the table.
it('finds the ticket that an agent acts on without reading all open ones, by a plan for the empty table', async () => {
  const { urls, template } = workerServers();
  const url = asOwner(await createDatabase(urls.database, template));
  const database = new Database({ url, connectionsMax: 1 });
  onTestFinished(() => database.close());
  const tickets = new TicketsRepository(database, idleOutbox);

  const reply = { id: randomUUID(), kind: 'reply', text: 'Hello' };
  for (const reach of [EVERY_TENANT, { tenantId: 'acme' }])
    await tickets.submit(reach, randomUUID(), reply as never, randomUUID(), {} as never);

  await database.run(statement('SELECT pg_stat_force_next_flush()'));
  expect(await database.run(USED_INDEXES)).toEqual([{ name: 'tickets_pkey' }]);
});
