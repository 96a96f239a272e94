import { expect, it, onTestFinished, vi } from 'vitest';
import { postTroubles } from '#telemetry';
import { Gateways } from '../src/gateway/gateways.js';
import { shardsHeld } from '../src/gateway/metrics.js';

const LEASE_MS = 8000;

it('keeps its leases while it claims more shards than one lease has time for', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const bot = { id: 'bot', tenant: 'acme', channel: 'discord', token: 'token', gateway: true, shards: 40 };
  const heldUntilMs = new Map<number, number>();
  const lapsed = new Set<number>();
  const leases = {
    survey: async () => ({ replicas: 1, shards: [] }),
    async claim({ shardId }) {
      await new Promise((resolve) => setTimeout(resolve, 400));
      heldUntilMs.set(shardId, performance.now() + LEASE_MS);
      return {};
    },
    async renew({ shardId }) {
      if (performance.now() > heldUntilMs.get(shardId)!) lapsed.add(shardId);
      heldUntilMs.set(shardId, performance.now() + LEASE_MS);
      return true;
    },
    async release() {},
    async leave() {},
  };
  const [config, platforms, deliveries] = [
    { bots: [bot], onChange() {} },
    { rootOf: () => '' },
    { answered() {} },
  ];
  const budget = { ask: async () => ({ kind: 'wait', delayMs: 60_000 }) };
  const gateways = new Gateways(
    config as never,
    platforms as never,
    leases as never,
    budget as never,
    deliveries as never,
  );
  gateways.onApplicationBootstrap();
  onTestFinished(async () => {
    await Promise.all([gateways.beforeApplicationShutdown(), vi.advanceTimersByTimeAsync(1000)]);
    postTroubles(gateways, []);
    shardsHeld.report(gateways, []);
  });

  await vi.advanceTimersByTimeAsync(60_000);
  expect(heldUntilMs.size).toBe(bot.shards);
  expect([...lapsed]).toEqual([]);
});
