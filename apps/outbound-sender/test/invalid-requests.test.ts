import { expect, it } from 'vitest';
import { RateLimiter } from '#rate-limit';
import { InvalidRequests } from '../src/limits/invalid-requests.js';

it('once all tenants together have used the budget, pauses only one that is refused again', async () => {
  const noRedis = { client: { defineCommand: () => undefined }, attempt: async () => undefined };
  const budget = new InvalidRequests(new RateLimiter(noRedis, () => 1));
  // Each stays within its own 250.
  await Promise.all(Array.from({ length: 5000 }, (_, index) => budget.note(`tenant-${index % 25}`, 'bot')));
  const admitted = () =>
    Promise.all(['tenant-0', 'tenant-1'].map((tenant) => budget.admitAside(tenant, 'bot')));
  expect(await admitted()).toEqual([true, true]);
  await budget.note('tenant-0', 'bot');
  expect(await admitted()).toEqual([false, true]);
});
