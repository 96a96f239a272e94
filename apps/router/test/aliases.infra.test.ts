import { expect, it, onTestFinished } from 'vitest';
import { Database } from '#database';
import { asOwner, createDatabase } from '../../../test/support/clean-slate.js';
import { workerServers } from '../../../test/support/worker-servers.js';
import { Aliases } from '../src/identity/aliases.js';
import { change, from } from './whatsapp-events.js';

it('keeps a link that another shard makes while the new id is being looked up', async () => {
  const { urls, template } = workerServers();
  const url = asOwner(await createDatabase(urls.database, template));
  const database = new Database({ url, connectionsMax: 2, entities: [] });
  onTestFinished(() => database.close());
  const laneOf = async (body, through = database) =>
    (await new Aliases(through).resolve([{ replay: 0, lane: body.conversation_id, body }]))[0].lane;
  const first = await laneOf(from('US.1', '1'));

  const meanwhile = [change(['US.1', '1'], ['US.2', '2'])];
  const overtaken = {
    async run(...query) {
      const rows = await database.run(...query);
      for (const notice of meanwhile.splice(0)) await laneOf(notice);
      return rows;
    },
  };
  expect([await laneOf(from('US.2', '2'), overtaken), await laneOf(from('US.2'))]).toEqual([first, first]);
});
