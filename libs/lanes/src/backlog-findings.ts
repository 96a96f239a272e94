import type { Pile, Stage, Trouble } from '#contracts';
import { postCensus, postTroubles } from '#telemetry';
import { type JobCount, obstaclesIn } from './backlog-metrics.js';
import { baseOf } from './express.js';
import type { Gates } from './job.js';
import { sinceResumedMs } from './tenant-gates.js';

const QUEUE_GATE = 'queue ';

/** The sender's gates are `bot/allowance`. The router's are `tenant/route`, `queue name` or `queue tenant/name`. */
function subjectAt(stage: Stage, gate: string): Partial<Trouble> {
  const slash = gate.indexOf('/');
  const name = gate.slice(slash + 1);
  if (stage !== 'router') return { bot_id: gate.slice(0, slash), account_id: /^\d+$/.exec(name)?.[0] };
  if (!gate.startsWith(QUEUE_GATE)) return { route: name };
  return { queue: slash < 0 ? gate.slice(QUEUE_GATE.length) : name };
}

/** Puts a count of the lanes, and the gates that hold them up, in this process's pulse. */
export function postBacklog(
  source: object,
  service: Stage,
  { rows, full }: { rows: readonly JobCount[]; full: readonly string[] },
  gates: Gates,
  validMs: number,
): void {
  const stage = service === 'router' ? 'router' : 'sender';
  const [waiting, suspended]: [Pile[], Pile[]] = [[], []];
  const stopped = new Map<string, Trouble>();
  const obstacleAt = obstaclesIn(rows, gates);
  for (const { tenant_id, gate, jobs, oldest_seconds } of rows) {
    const terms = gates.termsOf?.(tenant_id);
    const pile = { of: tenant_id, count: jobs };
    if (terms?.suspended) suspended.push(pile);
    else waiting.push({ ...pile, oldest_seconds: Math.min(oldest_seconds, sinceResumedMs(terms) / 1000) });

    if (gate === null || terms?.suspended) continue;
    const { kind, cause, isSuspension, isReportedApart } = obstacleAt(gate) ?? {};
    if (kind !== 'recovery' || isReportedApart) continue;
    const key = `${tenant_id} ${baseOf(gate)}`;
    stopped.set(key, {
      kind: isSuspension ? 'bot_suspended' : 'breaker_open',
      tenant_id,
      stage,
      ...subjectAt(service, baseOf(gate)),
      reason: cause?.reason,
      count: jobs + (stopped.get(key)?.count ?? 0),
    });
  }
  postCensus(`backlog ${service}`, waiting, validMs);
  postCensus(`suspended ${service}`, suspended, validMs);
  const refused = full.map((tenant_id) => ({ kind: 'backlog_full', tenant_id, stage }));
  postTroubles(source, [...stopped.values(), ...refused], validMs);
}
