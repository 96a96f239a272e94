import { expect, it, vi } from 'vitest';
import { MINUTE_MS } from '#contracts';
import { tokenIdOf } from '../src/telegram/token-pace.js';
import { WebhookWatch } from '../src/telegram/webhook-watch.js';

const [ROOT, RELEVO_PUBLIC_URL] = ['https://telegram.example', 'https://bots.example'];
const bot = { id: 'shop', channel: 'telegram', tenant: 'acme', mode: 'webhook', token: '1:token' };
const wrong = (status: number) => `Wrong response from the webhook: ${status}`;
const seenBefore = (minutes: number) => ({
  at: new Date(Date.now() - minutes * MINUTE_MS).toISOString(),
  message: wrong(401),
});

it.each([
  ['begins to get 401', 401, undefined, 1],
  ['got 401 long ago too', 401, seenBefore(600), 1],
  ['goes on getting 401', 401, seenBefore(1), 0],
  ['gets 502', 502, undefined, 0],
])(
  'registers a webhook that %s again only if that may help',
  async (_, status, last_delivery_error, times) => {
    const chores = { add() {}, hasten: vi.fn(), stateOf: () => ({ ranAt: new Date(), dueInMs: Infinity }) };
    const watch = new WebhookWatch({ RELEVO_PUBLIC_URL }, chores, { rootOf: () => ROOT });
    const lastError = { atMs: Date.now(), message: wrong(status) };
    const value = { url: `${RELEVO_PUBLIC_URL}/webhooks/telegram/shop`, pendingCount: 1, lastError };
    const facts = { tokenId: tokenIdOf(ROOT, bot), last_delivery_error };

    const { trouble } = await watch.run({ bot, facts, ask: () => ({ ok: true, value }) });
    expect(trouble.reason).toBe('undelivered');
    expect(chores.hasten).toHaveBeenCalledTimes(times);
  },
);
