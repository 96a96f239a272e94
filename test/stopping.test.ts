import { expect, it } from 'vitest';
import { useInstallation } from './support/fixture.js';
import { handledBot } from './support/handled-bot.js';
import { ONE_PROCESS } from './support/installation.js';
import { latch } from './support/latch.js';
import { until } from './support/until.js';

const context = useInstallation(ONE_PROCESS);

it('lets a running handler use its key while the only process drains', async () => {
  const { relevo } = context;
  const [only] = relevo.processes;
  const { open, opened } = latch();
  const { bot, handler } = await handledBot(relevo, 'telegram', () => opened);
  const { api } = await relevo.keyFor(bot.name);
  bot.say({ user: 1, text: 'hi' });
  await until('the handler runs', () => handler.calls.length > 0);

  const stopped = only.stop();
  await until('it drains', async () => (await only.readiness()).draining);
  expect((await api('GET', '/v1/conversations')).status).toBe(200);
  open();
  expect(await stopped).toBe(0);
});
