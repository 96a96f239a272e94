import type { Stage } from '#contracts';
import { Gauge } from '#telemetry';
import type { Gates, Obstacle } from './job.js';
import { sinceResumedMs } from './tenant-gates.js';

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

/** A row of `count_jobs`. */
export interface JobCount {
  tenant_id: string;
  gate: string | null;
  jobs: number;
  due: number;
  held: number;
  oldest_seconds: number;
}

/** What holds up a gate. Old news of an outage says nothing about one at which another replica is running jobs. */
export function obstaclesIn(
  counts: readonly JobCount[],
  gates: Gates,
): (gate: string) => Obstacle | undefined {
  const running = new Set(counts.flatMap(({ gate, held }) => (held > 0 ? [gate] : [])));
  return (gate) => {
    const obstacle = gates.obstacleAt?.(gate);
    return obstacle?.isStale && running.has(gate) ? undefined : obstacle;
  };
}

/** What to scale on. More replicas do nothing for lanes behind an open breaker, a full concurrency or a rate limit. */
export function countReady(counts: readonly JobCount[], gates: Gates): number {
  const byGate = new Map<string, { due: number; held: number }>();
  for (const { tenant_id, gate, due: waiting, held } of counts) {
    if (gate === null) continue;
    const perSecond = gates.termsOf?.(tenant_id)?.per_second ?? Infinity;
    const due = gates.obstacleAt?.(gate, tenant_id) ? 0 : Math.min(waiting, perSecond);
    const known = byGate.get(gate) ?? { due: 0, held: 0 };
    byGate.set(gate, { due: known.due + due, held: known.held + held });
  }
  let ready = 0;
  for (const [gate, { due, held }] of byGate) {
    const { concurrency = Infinity } = gates.admit(gate);
    ready += Math.max(0, Math.min(due, concurrency - held, gates.rateAt?.(gate) ?? Infinity));
  }
  return ready;
}

export function reportBacklog(
  source: object,
  stage: Stage,
  all: readonly JobCount[],
  gates: Gates,
  validMs: number,
): void {
  const isSuspended = ({ tenant_id }: JobCount): boolean =>
    gates.termsOf?.(tenant_id)?.suspended !== undefined;
  const counts = all.filter((count) => !isSuspended(count));
  suspendedJobs.report(
    source,
    all.filter(isSuspended).map(({ tenant_id, jobs }) => [{ stage, tenant_id }, jobs]),
    validMs,
  );
  waitingJobs.report(
    source,
    counts.map(({ tenant_id, jobs }) => [{ stage, tenant_id }, jobs]),
    validMs,
  );
  oldestAge.report(
    source,
    counts.map(({ tenant_id, oldest_seconds }) => [
      { stage, tenant_id },
      Math.min(oldest_seconds, sinceResumedMs(gates.termsOf?.(tenant_id)) / 1000),
    ]),
    validMs,
  );
  readyLanes.report(source, [[{ stage }, countReady(counts, gates)]], validMs);

  const obstacleAt = obstaclesIn(counts, gates);
  const down = counts.flatMap(({ tenant_id, gate }) => {
    const { cause, isSuspension } = (gate === null ? undefined : obstacleAt(gate)) ?? {};
    return gate !== null && cause
      ? [{ labels: { tenant_id, gate, reason: cause.reason }, isSuspension }]
      : [];
  });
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
