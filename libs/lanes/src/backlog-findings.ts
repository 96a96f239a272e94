import type { Stage, Trouble } from '#contracts';
import { postCensus, postTroubles } from '#telemetry';
import type { Backlog } from './backlog.js';
import { baseOf } from './express.js';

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
  { waiting, suspended, stopped }: Backlog,
  full: readonly string[],
  validMs: number,
): void {
  const stage = service === 'router' ? 'router' : 'sender';
  const troubles = new Map<string, Trouble>();
  for (const { tenant_id, gate, jobs, obstacle } of stopped) {
    const { kind, cause, isSuspension, isReportedApart } = obstacle;
    if (kind !== 'recovery' || isReportedApart) continue;
    const key = `${tenant_id} ${baseOf(gate)}`;
    troubles.set(key, {
      kind: isSuspension ? 'bot_suspended' : 'breaker_open',
      tenant_id,
      stage,
      ...subjectAt(service, baseOf(gate)),
      reason: cause?.reason,
      count: jobs + (troubles.get(key)?.count ?? 0),
    });
  }
  postCensus(
    `backlog ${service}`,
    waiting.map(({ tenant_id, jobs, oldest_seconds }) => ({ of: tenant_id, count: jobs, oldest_seconds })),
    validMs,
  );
  postCensus(
    `suspended ${service}`,
    suspended.map(({ tenant_id, jobs }) => ({ of: tenant_id, count: jobs })),
    validMs,
  );
  const refused = full.map((tenant_id) => ({ kind: 'backlog_full', tenant_id, stage }));
  postTroubles(source, [...troubles.values(), ...refused], validMs);
}
