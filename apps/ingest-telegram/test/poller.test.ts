import { expect, it, onTestFinished, vi } from 'vitest';
import type { TelegramBot } from '#contracts';
import { harness } from '../../../libs/channels/test/support.js';
import { Poller } from '../src/polling/poller.js';

it.each([
  [401, 'Unauthorized', [6, 12, 24]],
  [400, 'Logged out', [6, 12, 24]],
  [502, 'Bad Gateway', [3, 3, 3]],
])('waits after %i %s for %j seconds', async (status, description, expected) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const askedAtMs: number[] = [];
  const call = async () => {
    askedAtMs.push(performance.now());
    return { kind: 'answered', status, headers: {}, body: { ok: false, description } };
  };
  const grantsLease = { attempt: async () => 1 };
  const bot = harness('telegram').bot as TelegramBot;
  const poller = new Poller(bot, { call } as never, undefined as never, grantsLease as never);

  await vi.advanceTimersByTimeAsync(45_000);
  const waits = askedAtMs.slice(1, 4).map((atMs, index) => Math.round((atMs - askedAtMs[index]) / 1000));
  expect(waits).toEqual(expected);
  await Promise.all([poller.stop(), vi.advanceTimersByTimeAsync(1000)]);
});
