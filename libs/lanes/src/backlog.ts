import type { Gates, Obstacle } from './job.js';
import { sinceResumedMs } from './tenant-gates.js';

/** A row of `count_jobs`. */
export interface JobCount {
  tenant_id: string;
  gate: string | null;
  jobs: number;
  due: number;
  held: number;
  oldest_seconds: number;
}

/** A count of the lanes, as the metrics and the status both tell it. */
export interface Backlog {
  /** Their age leaves out the time for which their tenant was suspended. */
  waiting: JobCount[];
  suspended: JobCount[];
  /** Those of `waiting` whose gate is held up for all tenants. */
  stopped: (JobCount & { gate: string; obstacle: Obstacle })[];
  /** What to scale on. More replicas do nothing for lanes behind an open breaker, a full concurrency or a rate limit. */
  ready: number;
}

type ObstacleAt = (gate: string, tenantId?: string) => Obstacle | undefined;

/** Old news of an outage says nothing about a gate at which another replica is running jobs. */
function obstaclesIn(counts: readonly JobCount[], gates: Gates): ObstacleAt {
  const running = new Set(counts.flatMap(({ gate, held }) => (held > 0 ? [gate] : [])));
  return (gate, tenantId) => {
    const obstacle = gates.obstacleAt?.(gate, tenantId);
    return obstacle?.isStale && running.has(gate) ? undefined : obstacle;
  };
}

function countReady(counts: readonly JobCount[], gates: Gates, obstacleAt: ObstacleAt): number {
  const byGate = new Map<string, { due: number; held: number }>();
  for (const { tenant_id, gate, due: waiting, held } of counts) {
    if (gate === null) continue;
    const perSecond = gates.termsOf?.(tenant_id)?.per_second ?? Infinity;
    const due = obstacleAt(gate, tenant_id) ? 0 : Math.min(waiting, perSecond);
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

export function backlogOf(counts: readonly JobCount[], gates: Gates): Backlog {
  const [waiting, suspended]: [JobCount[], JobCount[]] = [[], []];
  for (const count of counts) {
    const terms = gates.termsOf?.(count.tenant_id);
    if (terms?.suspended) suspended.push(count);
    else
      waiting.push({
        ...count,
        oldest_seconds: Math.min(count.oldest_seconds, sinceResumedMs(terms) / 1000),
      });
  }
  const obstacleAt = obstaclesIn(counts, gates);
  const stopped = waiting.flatMap(({ gate, ...count }) => {
    const obstacle = gate !== null && obstacleAt(gate);
    return obstacle ? [{ ...count, gate, obstacle }] : [];
  });
  return { waiting, suspended, stopped, ready: countReady(waiting, gates, obstacleAt) };
}
