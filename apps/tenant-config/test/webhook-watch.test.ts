import { expect, it, vi } from 'vitest';
import { WebhookWatch } from '../src/telegram/webhook-watch.js';

const RELEVO_PUBLIC_URL = 'https://bots.example';
const bot = { id: 'shop', channel: 'telegram', tenant: 'acme', mode: 'webhook', token: '1:token' };

it.each([
  [[401, 401, 401], 1],
  [[401, 502, 401], 2],
  [[502, 502], 0],
])('after looks that find %j, has registered a webhook again %i times', async (statuses, times) => {
  const chores = { add() {}, hasten: vi.fn(), stateOf: () => ({ ranAt: new Date(), dueInMs: Infinity }) };
  const watch = new WebhookWatch({ RELEVO_PUBLIC_URL }, chores, { rootOf: () => 'https://telegram.example' });
  let facts;
  for (const status of statuses) {
    const lastError = { atMs: Date.now(), message: `Wrong response from the webhook: ${status}` };
    const value = { url: `${RELEVO_PUBLIC_URL}/webhooks/telegram/shop`, pendingCount: 1, lastError };
    ({ facts } = await watch.run({ bot, facts, ask: () => ({ ok: true, value }) }));
  }
  expect(chores.hasten).toHaveBeenCalledTimes(times);
});
