import { expect, it, onTestFinished, vi } from 'vitest';
import type { TelegramBot } from '#contracts';
import { currentFindings } from '#telemetry';
import { harness } from '../../../libs/channels/test/support.js';
import { Poller } from '../src/polling/poller.js';

const grantsLease = { attempt: async () => 1 };
const bot = harness('telegram').bot as TelegramBot;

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
  const poller = new Poller(bot, { call } as never, undefined as never, grantsLease as never);

  await vi.advanceTimersByTimeAsync(45_000);
  const waits = askedAtMs.slice(1, 4).map((atMs, index) => Math.round((atMs - askedAtMs[index]) / 1000));
  expect(waits).toEqual(expected);
  await Promise.all([poller.stop(), vi.advanceTimersByTimeAsync(1000)]);
});

it('is reported as failing for as long as it cannot remove a webhook', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let [hasWebhook, canRemove] = [true, false];
  const answer = (status: number, body: object) => ({ kind: 'answered', status, headers: {}, body });
  const call = async (_bot: unknown, request: object) => {
    // On the fake clock, or a poller that never rests would hang the test.
    await new Promise((resolve) => setTimeout(resolve, 100));
    if (JSON.stringify(request).includes('deleteWebhook')) {
      if (!canRemove) return answer(502, { ok: false, description: 'Bad Gateway' });
      hasWebhook = false;
    }
    return hasWebhook
      ? answer(409, {
          ok: false,
          description: "Conflict: can't use getUpdates method while webhook is active",
        })
      : answer(200, { ok: true, result: [] });
  };
  const failures = () => currentFindings().troubles.filter(({ kind }) => kind === 'polling_failing');
  const poller = new Poller(bot, { call } as never, { keep() {} } as never, grantsLease as never);
  onTestFinished(async () => {
    await Promise.all([poller.stop(), vi.advanceTimersByTimeAsync(1000)]);
  });

  await vi.advanceTimersByTimeAsync(5000);
  expect(failures()).toMatchObject([{ bot_id: bot.id, reason: 'failing' }]);
  canRemove = true;
  await vi.advanceTimersByTimeAsync(5000);
  expect(failures()).toEqual([]);
});
