import { expect, it, onTestFinished } from 'vitest';
import { BrokerClient, BrokerTransport } from '#broker';
import { until } from '../../../test/support/until.js';
import { connectBroker, openBroker } from './support.js';

const PATTERN = 'test.repeat';

function answerWith(broker, handler) {
  const transport = new BrokerTransport(broker);
  transport.addHandler(PATTERN, handler);
  transport.listen(() => undefined);
  onTestFinished(() => transport.close());
}

it('answers a request that was waiting while it connected', async () => {
  const asking = await connectBroker();
  const client = await new Promise((resolve) => {
    const opening = new BrokerClient(asking, [PATTERN], () => resolve(opening));
  });
  const answer = client.ask(PATTERN, 'early');

  answerWith(openBroker(), async (word) => word);
  expect(await answer).toBe('early');
});

it("carries an answer that is larger than the broker's largest message", async () => {
  const broker = await connectBroker();
  answerWith(broker, async (count) => '€'.repeat(count));
  const client = new BrokerClient(broker, [PATTERN]);

  // Three bytes each, so a cut falls inside a character.
  const count = 6 * 1024 * 1024;
  const answer = await until('the answer has come', () => client.ask(PATTERN, count).catch(() => undefined));
  expect(answer === '€'.repeat(count)).toBe(true);
});
