import { Injectable } from '@nestjs/common';
import { type BotEvent, type Cause, deadlineOf, type Tenant } from '#contracts';
import { type Admission, Breakers, causeOf, judge, type Processor, type Terms, type Wait } from '#lanes';
import { TenantTerms } from '#quotas';
import { Counter, createLog, Durations } from '#telemetry';
import { LiveConfig } from '#tenancy';
import { Actions } from './actions/actions.js';
import { LoopGuard } from './answering/loop-guard.js';
import type { ConversationEffect } from './conversations/conversation-effect.js';
import { ConversationsRepository } from './conversations/conversations.repository.js';
import { EventAttempt, type EventJob, type EventOutcome } from './event-attempt.js';
import { Observers } from './observers/observers.js';
import { type GatedRoute, gateAt, RouteTable } from './routing/route-table.js';

const log = createLog('router');
const attempts = new Counter('relevo_events_handled_total', 'Attempts to handle an event', [
  'tenant_id',
  'outcome',
]);
const duration = new Durations('relevo_action_duration_seconds', "Time spent in a route's action", [
  'tenant_id',
]);

/** The word for an outcome in logs and metrics. */
function wordFor(outcome: EventOutcome): string {
  if (outcome.kind === 'waiting') return 'retry';
  return outcome.ending.status === 'failed' ? 'dead' : outcome.ending.status;
}

function tooLate({ deadline_at }: BotEvent, last?: Cause): Cause {
  const detail = `it could be answered only until ${deadline_at}${last ? `: ${last.detail}` : ''}`;
  return { reason: 'deadline_passed', detail };
}

/** Runs the first matching route's action on the event at the head of a conversation. */
@Injectable()
export class EventProcessor implements Processor<BotEvent, ConversationEffect> {
  private readonly breakers = new Breakers('router');
  private readonly loops = new LoopGuard();

  constructor(
    private readonly config: LiveConfig,
    private readonly routes: RouteTable,
    private readonly actions: Actions,
    private readonly conversations: ConversationsRepository,
    private readonly terms: TenantTerms,
    private readonly observers: Observers,
  ) {
    config.onChange(() => this.breakers.probeAllNow());
  }

  admit(gate: string): Admission {
    if (!this.config.loaded) return { room: 0 };
    const limit = this.routes.limitAt(gate);
    if (!limit) return { room: Infinity };
    const { room = Infinity, reopensInMs } = this.breakers.find(gate)?.admit() ?? {};
    return { room, reopensInMs, concurrency: limit.concurrency };
  }

  obstacleAt(gate: string): Wait | undefined {
    return this.breakers.obstacleAt(gate);
  }

  termsOf(tenantId: string): Terms | undefined {
    return this.terms.of(tenantId);
  }

  async run(job: EventJob): Promise<EventOutcome> {
    const event = job.parcel.body;
    const { tenant_id, bot_id, trace_id, type, received_at } = event;
    this.breakers.find(job.gate)?.noteStart();
    const tenant = await this.config.find(() => this.config.tenant(tenant_id));
    const matched = job.refusal ? undefined : this.routes.match(event);
    const gate = matched && gateAt(matched, event);
    if (gate && gate !== job.gate) return { kind: 'waiting', delayMs: 0, gate };

    const route = matched?.label;
    const attempt = new EventAttempt(job, tenant, this.config.bot(bot_id));
    job.span.describe({ bot_id, attempt: attempt.number, route });
    const result = await this.handle(attempt, matched);
    if (result.kind === 'finished') {
      Object.assign(result.ending, { type, received_at, route });
      if (tenant?.observed) this.observers.show(event, result.ending.status, job.span);
    }

    const outcome = job.refusal ? 'refused' : wordFor(result);
    attempts.inc({ tenant_id, outcome });
    log.info('event handled', {
      tenant_id,
      bot_id,
      trace_id,
      event_id: event.id,
      route,
      attempt: attempt.number,
      outcome,
      reason: causeOf(result)?.reason,
    });
    return result;
  }

  private handle(attempt: EventAttempt, route: GatedRoute | undefined): EventOutcome | Promise<EventOutcome> {
    const { event, tenant } = attempt;
    if (!tenant)
      return attempt.fail({ reason: 'unknown_tenant', detail: `the tenant ${event.tenant_id} was removed` });
    if (attempt.job.refusal) return attempt.fail(attempt.job.refusal);
    if (!route) return attempt.pass();
    const handleByMs = deadlineOf(event)?.handleByMs ?? Infinity;
    return Date.now() < handleByMs
      ? this.act(attempt, tenant, route, handleByMs)
      : attempt.fail(tooLate(event));
  }

  private async act(
    attempt: EventAttempt,
    tenant: Tenant,
    route: GatedRoute,
    handleByMs: number,
  ): Promise<EventOutcome> {
    const { event, job } = attempt;
    const startedAtMs = performance.now();
    const result = await this.actions.run(route, {
      event,
      tenant,
      attempt: attempt.number,
      handleByMs,
      span: job.span,
      loadState: () => this.conversations.stateOf(event.conversation_id),
    });
    duration.observeMs({ tenant_id: tenant.id }, performance.now() - startedAtMs);

    if ('answer' in result) {
      this.breakers.find(job.gate)?.noteAlive();
      // Whoever replays an event has seen why it was stopped.
      const loop = job.parcel.replay === 0 && this.loops.admit(event, result.answer, tenant, Date.now());
      return loop ? attempt.refuse(loop) : attempt.commit(tenant, result.answer);
    }
    // Where tenants share a breaker, each counts as one lane, so that one's failures stop no one else.
    const witness = route.common?.isShared ? tenant.id : undefined;
    const verdict = judge(job, result.setback, route.retry, this.breakers.at(job.gate, tenant.id), witness);
    if (verdict.kind === 'dead') return attempt.fail(verdict.cause, verdict.failures);
    const { delayMs, wait, failures } = verdict;
    if (Date.now() + delayMs >= handleByMs) return attempt.fail(tooLate(event, result.setback), failures);
    return { kind: 'waiting', delayMs, wait, progress: { failures } };
  }
}
