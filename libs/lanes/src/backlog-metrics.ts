import type { Stage } from '#contracts';
import { Gauge } from '#telemetry';
import type { Backlog } from './backlog.js';

const waitingJobs = new Gauge('relevo_backlog_jobs', 'Jobs in lanes, across all replicas', [
  'stage',
  'tenant_id',
]);
const suspendedJobs = new Gauge(
  'relevo_suspended_jobs',
  'Jobs in the lanes of a suspended tenant, which are no part of the backlog',
  ['stage', 'tenant_id'],
);
const oldestAge = new Gauge(
  'relevo_backlog_oldest_seconds',
  'Age of the oldest job in lanes',
  ['stage', 'tenant_id'],
  Math.max,
);
const readyLanes = new Gauge(
  'relevo_lanes_ready',
  'Lanes that are due and that another replica could start now',
  ['stage'],
);

const openBreakers = new Gauge(
  'relevo_breaker_open',
  'Breakers that are open on this replica, with work waiting',
  ['stage', 'tenant_id', 'gate', 'reason'],
  Math.max,
);
const suspendedBots = new Gauge(
  'relevo_bot_suspended',
  'Bots whose credentials the platform refuses',
  ['tenant_id', 'gate', 'reason'],
  Math.max,
);

export function reportBacklog(
  source: object,
  stage: Stage,
  { waiting, suspended, stopped, ready }: Backlog,
  validMs: number,
): void {
  suspendedJobs.report(
    source,
    suspended.map(({ tenant_id, jobs }) => [{ stage, tenant_id }, jobs]),
    validMs,
  );
  waitingJobs.report(
    source,
    waiting.map(({ tenant_id, jobs }) => [{ stage, tenant_id }, jobs]),
    validMs,
  );
  oldestAge.report(
    source,
    waiting.map(({ tenant_id, oldest_seconds }) => [{ stage, tenant_id }, oldest_seconds]),
    validMs,
  );
  readyLanes.report(source, [[{ stage }, ready]], validMs);

  const down = stopped.flatMap(({ tenant_id, gate, obstacle: { cause, isSuspension } }) =>
    cause ? [{ labels: { tenant_id, gate, reason: cause.reason }, isSuspension }] : [],
  );
  openBreakers.report(
    source,
    down.map(({ labels }) => [{ stage, ...labels }, 1]),
    validMs,
  );
  suspendedBots.report(
    source,
    down.filter(({ isSuspension }) => isSuspension).map(({ labels }) => [labels, 1]),
    validMs,
  );
}
