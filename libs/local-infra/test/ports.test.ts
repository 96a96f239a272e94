import { expect, it } from 'vitest';
import { findFreePort } from '../src/index.js';
import { occupyPort } from './support/sandbox.js';

it('picks distinct ports below the range that outgoing connections use', async () => {
  const ports = await Promise.all(Array.from({ length: 50 }, () => findFreePort()));
  expect(new Set(ports).size).toBe(50);
  expect(Math.max(...ports)).toBeLessThan(32_768);
});

it('keeps a preferred port until it is busy', async () => {
  const preferred = await findFreePort();
  expect(await findFreePort(preferred)).toBe(preferred);
  await occupyPort(preferred);
  expect(await findFreePort(preferred)).not.toBe(preferred);
});
