import { expect, it } from 'vitest';
import { backlogOf } from '../src/backlog.js';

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
  expect(backlogOf(counts, { admit: admitting(), ...gates }).ready).toBe(ready);
});

it.each([
  ['a stale breaker', true, ['idle'], 50],
  ['a fresh one', false, ['shared', 'idle'], 0],
])('weighs %s against jobs that run at its gate', (_name, isStale, stoppedGates, readyLanes) => {
  const idle = { tenant_id: 'a', gate: 'idle', jobs: 1, due: 1, held: 0 };
  const gates = { admit: admitting(), obstacleAt: () => ({ kind: 'recovery', isStale }) };
  const { stopped, ready } = backlogOf([...counts, idle], gates);
  expect([[...new Set(stopped.map(({ gate }) => gate))], ready]).toEqual([stoppedGates, readyLanes]);
});
