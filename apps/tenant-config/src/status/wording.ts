import type { StatusProblem, Trouble } from '#contracts';
import { BACKGROUND } from '#lanes';
import { FAILING } from '../chores/chore.js';
import { WEBHOOK_REGISTRATION } from '../telegram/webhook-registration.js';
import { WEBHOOK_WATCH } from '../telegram/webhook-watch.js';

type Words = [severity: 'critical' | 'warning', detail: string, fix: string];

const NUMBER = new Intl.NumberFormat('en');

function counted(count: number | undefined, noun: string): string {
  return `${NUMBER.format(count ?? 0)} ${noun}${count === 1 ? '' : 's'}`;
}

function lasting(seconds = 0): string {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

function gateOf({ bot_id, account_id, queue, route }: Trouble): string {
  if (bot_id) return account_id ? `number ${account_id} of bot ${bot_id}` : `bot ${bot_id}`;
  return queue ? `queue ${queue}` : `route ${route}`;
}

/** Such as a CRM's. No user waits for it. */
export function isInBackground({ route }: Trouble): boolean {
  return route?.startsWith(`relevo:${BACKGROUND}`) === true;
}

function quotaOf({ tenant_id, quota }: Trouble): string {
  const used = `${NUMBER.format(quota?.used ?? 0)} of ${NUMBER.format(quota?.limit ?? 0)}`;
  return `${tenant_id} has used ${used} in its ${quota?.direction} quota for the ${quota?.period}`;
}

const BROKER_FIX =
  'Check that RabbitMQ runs and has no memory or disk alarm. What waits then leaves in order.';
const SLOW_FIX: Record<string, string> = {
  router:
    "Speed up the handler, raise the route's concurrency, or add routers. relevo trace CHAT shows what one waits for.",
  sender:
    "This is usually the platform's rate limit: wait, or send less. relevo trace CHAT shows what one waits for.",
};

/** In the order in which they are listed, so that a cause comes before its effects. */
const WORDS: Record<string, (trouble: Trouble) => Words> = {
  postgres_unreachable: ({ count }) => [
    'critical',
    `Postgres is out of reach for ${counted(count, 'replica')}`,
    'Bring Postgres back. Events wait in RabbitMQ meanwhile.',
  ],
  rabbitmq_unreachable: ({ count }) => [
    'critical',
    `RabbitMQ is out of reach or blocked for ${counted(count, 'replica')}`,
    BROKER_FIX,
  ],
  service_down: ({ service }) => [
    'critical',
    `no replica of ${service} is reporting`,
    `The operator must start ${service}, or see in its /readyz what it cannot reach.`,
  ],
  bot_suspended: (trouble) => [
    'critical',
    `the platform refuses ${gateOf(trouble)} (${trouble.reason}), holding up ${counted(trouble.count, 'chat')}`,
    `Apply a new token, or mend the account at the platform; relevo bots check says which. Sending then resumes, at once with relevo bots resume ${trouble.bot_id}.`,
  ],
  breaker_open: (trouble) =>
    isInBackground(trouble)
      ? [
          'warning',
          `${gateOf(trouble)} of ${trouble.tenant_id} is down (${trouble.reason}); its writes wait, and no user does`,
          'Check that system and its credentials. The writes resume by themselves, in order.',
        ]
      : [
          'critical',
          `${gateOf(trouble)} of ${trouble.tenant_id} is down (${trouble.reason}), holding up ${counted(trouble.count, 'conversation')}`,
          trouble.bot_id
            ? "Check the platform's status and the way to it. Sending resumes by itself."
            : 'Bring its handler or worker back. Work resumes by itself, in order.',
        ],
  polling_failing: ({ bot_id, reason }) => [
    'critical',
    `bot ${bot_id} cannot poll Telegram (${reason})`,
    'Run relevo bots check. Stop any other program that polls with its token.',
  ],
  gateway_down: ({ bot_id, reason }) => [
    reason === 'connecting' ? 'warning' : 'critical',
    `a Gateway shard of bot ${bot_id} is not receiving (${reason})`,
    'Check its token and intents with relevo bots check. Discord keeps events for only a few minutes.',
  ],
  updates_waiting: ({ bot_id, reason, count, seconds }) => [
    'critical',
    `the drop-in of bot ${bot_id} has ${counted(count, 'update')} to take, the oldest for ${lasting(seconds)}`,
    reason === 'webhook'
      ? 'Bring its webhook back; getWebhookInfo, through the proxy, has the last error. Updates resume by themselves, in order.'
      : 'Check that it runs, with /proxy/telegram on Relevo as its API root. Its updates are kept for 7 days.',
  ],
  quota_exhausted: (trouble) => [
    'critical',
    quotaOf(trouble),
    trouble.quota?.direction === 'tokens'
      ? 'Raise the budget or wait for it to reset. Users get the fallback message meanwhile.'
      : `Raise the quota or wait for it to reset, then run relevo dlq retry --tenant ${trouble.tenant_id} --reason quota_exceeded.`,
  ],
  backlog_full: ({ tenant_id, stage = '' }) => [
    'critical',
    `the backlog of ${tenant_id} in the ${stage} is full, so its new work is refused`,
    SLOW_FIX[stage] ?? '',
  ],
  events_refused: ({ tenant_id, count }) => [
    'critical',
    `ingest turned away ${counted(count, 'event')} for ${tenant_id} in the last minute`,
    'Either its backlog is full, or RabbitMQ and Postgres are both away. Telegram and WhatsApp retry; Discord does not.',
  ],
  redis_unreachable: ({ count }) => [
    'warning',
    `Redis is out of reach for ${counted(count, 'replica')}`,
    'Bring Redis back. Meanwhile each sender keeps to its share of the limits, and nothing is lost.',
  ],
  spool_waiting: ({ count, seconds }) => [
    'warning',
    `the spool holds ${counted(count, 'event')} for RabbitMQ, the oldest for ${lasting(seconds)}`,
    BROKER_FIX,
  ],
  outbox_waiting: ({ service, count, seconds }) => [
    'warning',
    `${service} holds ${counted(count, 'message')} for RabbitMQ, the oldest for ${lasting(seconds)}`,
    BROKER_FIX,
  ],
  queue_long: ({ queue, count }) => [
    'warning',
    `${NUMBER.format(count ?? 0)} batches wait in ${queue}`,
    'Check that the service that takes them runs and that Postgres is quick. If it is at a full core, add replicas.',
  ],
  tenant_suspended: ({ tenant_id, count }) => [
    'warning',
    `${tenant_id} is suspended, with ${counted(count, 'job')} waiting`,
    `The operator can run relevo tenants resume ${tenant_id}.`,
  ],
  upkeep_failing: ({ bot_id, chore, reason }) => [
    // A watch that fails says nothing of the webhook, but until it is registered no update comes.
    chore === WEBHOOK_REGISTRATION || (chore === WEBHOOK_WATCH && reason !== FAILING)
      ? 'critical'
      : 'warning',
    `bot ${bot_id} needs attention at its platform (${chore}: ${reason})`,
    'relevo bots check says what to mend.',
  ],
  handler_errors: ({ tenant_id, count }) => [
    'warning',
    `${counted(count, 'attempt')} to handle the events of ${tenant_id} failed in the last minute`,
    'relevo trace CHAT shows what the handler answered. Mend it, then retry any dead letters.',
  ],
  send_errors: ({ tenant_id, count }) => [
    'warning',
    `${counted(count, 'request')} to a platform failed for ${tenant_id} in the last minute`,
    "relevo trace CHAT shows what the platform answered. If it throttles, lower the bot's limits.",
  ],
  backlog_large: ({ tenant_id, stage = '', count, seconds }) => [
    'warning',
    `${tenant_id} has ${counted(count, 'job')} in the ${stage}, the oldest for ${lasting(seconds)}`,
    SLOW_FIX[stage] ?? '',
  ],
  backlog_old: ({ tenant_id, stage, seconds }) => [
    'warning',
    `a job of ${tenant_id} has waited ${lasting(seconds)} in the ${stage}`,
    'relevo trace CHAT shows what it waits for: an outage, its retries or a rate limit.',
  ],
  quota_warning: (trouble) => [
    'warning',
    quotaOf(trouble),
    'Raise the quota if the use is expected. Nothing is refused yet.',
  ],
  dead_letters: ({ count }) => [
    'warning',
    `${counted(count, 'dead letter')} will not complete unless retried`,
    'relevo dlq groups shows why. Mend the cause and retry them, or discard them.',
  ],
};

const ORDER = Object.keys(WORDS);

/** The worst first. A kind that only a newer replica knows is still shown. */
export function problemsOf(troubles: readonly Trouble[]): StatusProblem[] {
  const rankOf = ({ severity, kind }: StatusProblem): number =>
    (severity === 'critical' ? 0 : ORDER.length + 1) + ORDER.indexOf(kind);
  return troubles
    .map((trouble) => {
      const [severity, detail, fix] = WORDS[trouble.kind]?.(trouble) ?? [
        'warning',
        trouble.kind,
        'See the logs.',
      ];
      return { ...trouble, severity, detail, fix };
    })
    .sort((a, b) => rankOf(a) - rankOf(b) || (a.tenant_id ?? '').localeCompare(b.tenant_id ?? ''));
}
