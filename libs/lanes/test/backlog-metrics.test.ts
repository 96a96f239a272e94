import { expect, it } from 'vitest';
import { countReady, obstaclesIn } from '../src/backlog-metrics.js';

const counts = [
  { tenant_id: 'a', gate: 'shared', jobs: 40, due: 30, held: 0 },
  { tenant_id: 'b', gate: 'shared', jobs: 20, due: 20, held: 0 },
  { tenant_id: 'b', gate: 'shared', jobs: 6, due: 0, held: 6 },
  { tenant_id: 'b', gate: null, jobs: 1000, due: 0, held: 0 },
];

const admitting = (concurrency) => () => ({ room: Infinity, concurrency });

it.each([
  ['an open gate', {}, 50],
  ['an open breaker or a spent rate limit', { obstacleAt: () => ({ kind: 'recovery' }) }, 0],
  ['a rate limit that is not spent', { rateAt: () => 30 }, 30],
  ['a concurrency that is partly used', { admit: admitting(10) }, 4],
  ['a concurrency that is exceeded', { admit: admitting(5) }, 0],
])('counts as ready only the due lanes that could start at %s', (_name, gates, ready) => {
  expect(countReady(counts, { admit: admitting(), ...gates })).toBe(ready);
});

it.each([
  ['a stale breaker', true, undefined],
  ['a fresh one', false, 'recovery'],
])('weighs %s against jobs that run at its gate', (_name, isStale, kind) => {
  const obstacleAt = obstaclesIn(counts, { obstacleAt: () => ({ kind: 'recovery', isStale }) });
  expect([obstacleAt('shared')?.kind, obstacleAt('idle')?.kind]).toEqual([kind, 'recovery']);
});
