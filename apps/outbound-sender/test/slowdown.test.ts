import { expect, it } from 'vitest';
import { Slowdown } from '../src/limits/slowdown.js';

it.each([
  ['never throttled', [], 0, 1],
  ['throttled once', [0], 0, 0.7],
  ['throttled in several sends at once', [0, 10, 20], 20, 0.7],
  ['throttled again', [0, 1000], 1000, 0.49],
  ['throttled for a long time', Array.from({ length: 20 }, (_, second) => second * 1000), 19_000, 0.1],
  ['left alone for ten seconds', [0], 10_000, 0.8],
  ['left alone for a minute', [0], 60_000, 1],
])('gives an account that was %s its share', (_, cutsAtMs, nowMs, share) => {
  const slowdown = new Slowdown();
  for (const atMs of cutsAtMs) slowdown.cut(atMs);
  expect(slowdown.shareAt(nowMs)).toBeCloseTo(share);
});
