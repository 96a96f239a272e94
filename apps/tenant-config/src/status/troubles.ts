import {
  type InstallationStatus,
  MINUTE_MS,
  STATUS_STAGES,
  type StatusStage,
  type Trouble,
} from '#contracts';
import { type LiveConfig, mayUseBot } from '#tenancy';
import { ALL } from './flow-log.js';
import { heapsOf, type Observatory, stageOf } from './observatory.js';
import { isInBackground } from './wording.js';

// These are the alerts' defaults, except that an outbox is worth a look sooner than it is worth waking someone.
const BACKLOG_JOBS = 10_000;
const BACKLOG_SECONDS = 300;
const QUEUE_MESSAGES = 1000;
const OUTBOX_SECONDS = 10;
const FAILURE_RATIO = 0.05;
/** Fewer in a minute are no pattern. */
const FAILURES_MIN = 5;

const FAILURE_KINDS: Record<StatusStage, string> = {
  ingest: 'events_refused',
  router: 'handler_errors',
  sender: 'send_errors',
};

/** What only the operator can see or mend. */
export function installationTroubles(
  { pulses }: Observatory,
  { queues, outboxes }: InstallationStatus,
): Trouble[] {
  const servers = (['postgres', 'rabbitmq', 'redis'] as const).map((server) => ({
    kind: `${server}_unreachable`,
    count: pulses.filter(({ reaches }) => !reaches[server]).length,
  }));
  const long = queues
    .filter(({ messages }) => messages > QUEUE_MESSAGES)
    .map(({ name, messages }) => ({ kind: 'queue_long', queue: name, count: messages }));
  const stuck = outboxes
    .filter(({ service, oldest_seconds }) => stageOf(service) !== 'ingest' && oldest_seconds > OUTBOX_SECONDS)
    .map(({ service, parcels, oldest_seconds }) => ({
      kind: 'outbox_waiting',
      service,
      stage: stageOf(service),
      count: parcels,
      seconds: oldest_seconds,
    }));
  return [...servers.filter(({ count }) => count > 0), ...long, ...stuck].map((found) => ({
    ...found,
    tenant_id: null,
  }));
}

/** Replicas report the same breaker or quota, each as it last saw it. */
function reportedBy({ pulses }: Observatory): Trouble[] {
  const distinct = new Map<string, Trouble>();
  for (const trouble of pulses.flatMap(({ troubles }) => troubles)) {
    const { kind, tenant_id, stage, bot_id, account_id, route, queue, chore, quota } = trouble;
    const subject = [bot_id, account_id, route, queue, chore, quota?.direction, quota?.period];
    distinct.set([kind, tenant_id, stage, ...subject].join(' '), trouble);
  }
  return [...distinct.values()];
}

function backlogTroubles(observatory: Observatory, tenantId: string | undefined): Trouble[] {
  return STATUS_STAGES.flatMap((stage) =>
    [...(observatory.backlogAt(stage) ?? [])].flatMap(
      ([scope, { count, oldest_seconds: seconds }]): Trouble[] => {
        const facts = { tenant_id: scope === ALL ? null : scope, stage, count, seconds };
        // The spool has one cause, whoever's events are in it.
        if (stage === 'ingest')
          return scope === (tenantId ?? ALL) ? [{ kind: 'spool_waiting', ...facts }] : [];
        if (scope === ALL) return [];
        if (count > BACKLOG_JOBS) return [{ kind: 'backlog_large', ...facts }];
        return seconds > BACKLOG_SECONDS ? [{ kind: 'backlog_old', ...facts }] : [];
      },
    ),
  );
}

function failureTroubles({ flows }: Observatory, tenantId: string | undefined): Trouble[] {
  const sinceMs = Date.now() - MINUTE_MS;
  return STATUS_STAGES.flatMap((stage) =>
    [...(tenantId === undefined ? flows.tenants(sinceMs, stage) : [tenantId])].flatMap((tenant_id) => {
      const { count, failures } = flows.tally(stage, tenant_id, sinceMs);
      const isPattern = failures >= FAILURES_MIN && failures > FAILURE_RATIO * (count + failures);
      return isPattern ? [{ kind: FAILURE_KINDS[stage], tenant_id, stage, count: failures }] : [];
    }),
  );
}

function suspensions(observatory: Observatory, config: LiveConfig): Trouble[] {
  const held = heapsOf([
    ...(observatory.census('suspended router') ?? []),
    ...(observatory.census('suspended outbound-sender') ?? []),
  ]);
  return [...config.tenantIds]
    .filter((id) => config.tenant(id)?.suspended)
    .map((tenant_id) => ({ kind: 'tenant_suspended', tenant_id, count: held.get(tenant_id)?.count ?? 0 }));
}

/** A shard is reported under its bot's owner, and stops the events of every tenant on the bot. */
function asGuestSees(trouble: Trouble, config: LiveConfig, tenantId: string | undefined): Trouble {
  const bot = trouble.kind === 'gateway_down' && config.bot(trouble.bot_id ?? '');
  return bot && tenantId !== undefined && mayUseBot(tenantId, bot)
    ? { ...trouble, tenant_id: tenantId }
    : trouble;
}

/** One tenant's, or all tenants'. */
export function tenantTroubles(
  observatory: Observatory,
  config: LiveConfig,
  tenantId: string | undefined,
): Trouble[] {
  const reported = reportedBy(observatory);
  const placeOf = ({ tenant_id, stage }: Trouble): string => `${tenant_id} ${stage}`;
  const placesOf = (...kinds: string[]): Set<string> =>
    new Set(
      reported.filter((trouble) => kinds.includes(trouble.kind) && !isInBackground(trouble)).map(placeOf),
    );
  // A symptom is left out where what it would say is said already.
  const [stopped, full] = [placesOf('breaker_open', 'bot_suspended'), placesOf('backlog_full')];
  return [
    ...reported.map((trouble) => asGuestSees(trouble, config, tenantId)),
    ...suspensions(observatory, config),
    ...backlogTroubles(observatory, tenantId).filter((trouble) => !full.has(placeOf(trouble))),
    ...failureTroubles(observatory, tenantId).filter((trouble) => !stopped.has(placeOf(trouble))),
  ].filter(({ tenant_id }) => tenantId === undefined || tenant_id === tenantId);
}
