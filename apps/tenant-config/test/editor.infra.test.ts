import { expect, it, onTestFinished } from 'vitest';
import { configurationSchema } from '#contracts';
import { Database } from '#database';
import { operatorAt } from '../../../libs/service/src/access/caller.js';
import { createDatabase } from '../../../test/support/clean-slate.js';
import { workerServers } from '../../../test/support/worker-servers.js';
import { ConfigurationRepository } from '../src/configuration/configuration.repository.js';
import { Editor } from '../src/configuration/editor.js';
import { configuration } from '../src/configuration/feature.js';
import { HistoryRepository } from '../src/configuration/history.repository.js';

const noSecrets = {
  open: async (current) => ({ current, requireMended() {} }),
  seal: async (configuration) => configuration,
};

it("makes one caller's edits in the order given, and starts none of them again", async () => {
  const { urls, template } = workerServers();
  const url = await createDatabase(urls.database, template);
  const database = new Database({ url, connectionsMax: 4, entities: configuration.entities });
  onTestFinished(() => database.close());
  const repository = new ConfigurationRepository(database);
  const [cache, broker] = [{ invalidate() {} }, { announce() {} }];
  const editor = new Editor(
    repository,
    new HistoryRepository(database),
    cache as never,
    noSecrets as never,
    broker as never,
  );

  const steps = ['first', 'second', 'third', 'fourth'];
  const begun: string[] = [];
  const edits = steps.map((step) =>
    editor.edit(operatorAt('127.0.0.1'), () => {
      begun.push(step);
      return configurationSchema.parse({ tenants: [{ id: 'acme', vars: { step } }] });
    }),
  );
  expect((await Promise.all(edits)).map(({ version }) => version)).toEqual([1, 2, 3, 4]);
  expect(begun).toEqual(steps);
  expect((await repository.stored()).tenants).toMatchObject([{ vars: { step: 'fourth' } }]);
});
