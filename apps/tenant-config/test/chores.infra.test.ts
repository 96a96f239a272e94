import { randomUUID } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { Database } from '#database';
import { createDatabase, query } from '../../../test/support/clean-slate.js';
import { workerServers } from '../../../test/support/worker-servers.js';
import { ChoresRepository } from '../src/chores/chores.repository.js';

it("keeps another replica's chore for a bot that this one has yet to hear of, until the bot is removed", async () => {
  const { urls, template } = workerServers();
  const url = await createDatabase(urls.database, template);
  const database = new Database({ url, connectionsMax: 1 });
  onTestFinished(() => database.close());
  const chores = new ChoresRepository(database);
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
