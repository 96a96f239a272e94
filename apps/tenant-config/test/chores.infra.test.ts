import { randomUUID } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { Database } from '#database';
import { createDatabase, query } from '../../../test/support/clean-slate.js';
import { workerServers } from '../../../test/support/worker-servers.js';
import { ChoresRepository } from '../src/chores/chores.repository.js';

async function createChores() {
  const { urls, template } = workerServers();
  const url = await createDatabase(urls.database, template);
  const database = new Database({ url, connectionsMax: 1 });
  onTestFinished(() => database.close());
  return { url, chores: new ChoresRepository(database) };
}

it('passes over a tenant that has its share of one kind, however long its chores have been due', async () => {
  const { chores } = await createChores();
  const dutyOf = (kind, tenantId, firstRestMs) => ({
    kind,
    botId: tenantId,
    subject: '',
    tenantId,
    firstRestMs,
    fingerprint: randomUUID(),
  });
  await chores.plan(
    [],
    [],
    [dutyOf('watch', 'busy', -1000), dutyOf('watch', 'quiet', 0), dutyOf('sync', 'busy', 0)],
  );
  const claims = await chores.claim([
    { kind: 'watch', size: 1, passOver: ['busy'] },
    { kind: 'sync', size: 1, passOver: [] },
  ]);
  expect(claims.map(({ kind, tenantId }) => `${kind} ${tenantId}`).sort()).toEqual([
    'sync busy',
    'watch quiet',
  ]);
});

it("keeps another replica's chore for a bot that this one has yet to hear of, until the bot is removed", async () => {
  const { url, chores } = await createChores();
  const kinds = () => query(url, 'SELECT kind FROM tenant_config.chores');
  await query(
    url,
    `SET session_replication_role = replica;
     INSERT INTO tenant_config.bots (id, tenant_id, document) VALUES ('new', 'acme', '{}')`,
  );
  const duty = { kind: 'theirs', botId: 'new', subject: '', tenantId: 'acme', firstRestMs: 0 };
  await chores.plan(['theirs'], ['new'], [{ ...duty, fingerprint: randomUUID() }]);

  await chores.plan(['ours'], [], []);
  expect(await kinds()).toEqual([{ kind: 'theirs' }]);
  await query(url, 'DELETE FROM tenant_config.bots');
  await chores.plan(['ours'], [], []);
  expect(await kinds()).toEqual([]);
});
