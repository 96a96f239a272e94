import { Injectable } from '@nestjs/common';
import { andThen, type Soon } from '#concurrency';
import { type BotEvent, type Cause, deadlineOf, isOwnEvent, partsOf, type Tenant } from '#contracts';
import {
  type Admission,
  Breakers,
  causeOf,
  judge,
  type Outcome,
  type Processor,
  type Setback,
  type Terms,
  type Wait,
} from '#lanes';
import { TenantTerms } from '#quotas';
import { Counter, createLog, Durations, noteFailed, notePassed } from '#telemetry';
import { LiveConfig } from '#tenancy';
import type { ActionContext, Answered } from './actions/action.js';
import { LoopGuard } from './answering/loop-guard.js';
import { EventAttempt, type EventJob } from './event-attempt.js';
import { Extensions } from './extensions/extensions.js';
import { Observers } from './observers/observers.js';
import { gateAt, type GatedRoute, isUrgentGate, RouteTable } from './routing/route-table.js';

const log = createLog('router');
const attempts = new Counter('relevo_events_handled_total', 'Attempts to handle an event', [
  'tenant_id',
  'outcome',
]);
/** Apart from the events, so that a CRM's outage does not pass for a handler's. */
const taskAttempts = new Counter('relevo_tasks_total', "Attempts at the router's own tasks", [
  'tenant_id',
  'outcome',
]);
const duration = new Durations('relevo_action_duration_seconds', "Time spent in a route's action", [
  'tenant_id',
]);

/** The word for an outcome in logs and metrics. */
function wordFor(outcome: Outcome): string {
  if (outcome.kind === 'waiting') return 'retry';
  return outcome.ending.status === 'failed' ? 'dead' : outcome.ending.status;
}

function noteFlow(tenantId: string, outcome: string, tookMs: number): void {
  if (outcome === 'retry' || outcome === 'dead') noteFailed('router', tenantId);
  else notePassed('router', tenantId, tookMs);
}

function tooLate({ deadline_at }: BotEvent, last?: Cause): Cause {
  const detail = `it could be answered only until ${deadline_at}${last ? `: ${last.detail}` : ''}`;
  return { reason: 'deadline_passed', detail };
}

/** Runs the first matching route's action on the event at the head of a conversation. */
@Injectable()
export class EventProcessor implements Processor<BotEvent> {
  private readonly breakers = new Breakers('router');
  private readonly loops = new LoopGuard();
  private readonly routeOf = async (event: BotEvent): Promise<GatedRoute | undefined> =>
    (await this.routes.match(event)).route;

  constructor(
    private readonly config: LiveConfig,
    private readonly routes: RouteTable,
    private readonly extensions: Extensions,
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

  isUrgent(gate: string): boolean {
    return isUrgentGate(gate);
  }

  obstacleAt(gate: string): Wait | undefined {
    return this.breakers.obstacleAt(gate);
  }

  /** Where an event waits. If state can change its route, as it cannot a task's, it joins an open breaker only once its turn has come. */
  gateOf(event: BotEvent): Soon<string> {
    return andThen(this.routes.gateOf(event), (gate) => {
      const tenant = !event.task && this.breakers.find(gate)?.isOpen && this.config.tenant(event.tenant_id);
      return tenant && this.extensions.lookupsFor(tenant).length > 0 ? `${tenant.id}/` : gate;
    });
  }

  termsOf(tenantId: string): Terms | undefined {
    return this.terms.of(tenantId);
  }

  async run(job: EventJob): Promise<Outcome> {
    const startedAtMs = performance.now();
    const event = job.parcel.body;
    const { tenant_id, bot_id, trace_id, type, received_at } = event;
    this.breakers.find(job.gate)?.noteStart();
    const tenant = await this.config.find(() => this.config.tenant(tenant_id));
    const match = await this.routes.match(partsOf(event)[0] ?? event);
    const matched = job.refusal ? undefined : match.route;
    const gate = matched && gateAt(matched, event);
    if (gate && gate !== job.gate) return { kind: 'waiting', delayMs: 0, gate };
    const pause = matched && (await this.extensions.prepare({ job, route: matched, routeOf: this.routeOf }));
    if (pause) return pause;

    const route = matched?.label;
    const attempt = new EventAttempt(job, tenant, this.config.bot(bot_id), match.situation, this.extensions);
    job.span.describe({ bot_id, attempt: attempt.number, route });
    const result = await this.handle(attempt, matched);
    // An action that only bides its time has made no attempt.
    if (result.kind === 'waiting' && !result.wait) return result;
    if (result.kind === 'finished') {
      Object.assign(result.ending, { type, received_at, route });
      if (tenant?.observed && !event.task)
        for (const part of partsOf(attempt.event)) this.observers.show(part, result.ending.status, job.span);
    }

    const outcome = job.refusal ? 'refused' : wordFor(result);
    (event.task ? taskAttempts : attempts).inc({ tenant_id, outcome });
    if (!event.task && !job.refusal)
      noteFlow(tenant_id, outcome, job.ageMs + performance.now() - startedAtMs);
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

  private handle(attempt: EventAttempt, route: GatedRoute | undefined): Outcome | Promise<Outcome> {
    const { event, tenant } = attempt;
    if (!tenant)
      return attempt.fail({ reason: 'unknown_tenant', detail: `the tenant ${event.tenant_id} was removed` });
    if (attempt.job.refusal) return attempt.fail(attempt.job.refusal);
    if (!route) return attempt.pass();
    // An existing bot judges for itself what is too late.
    const handleByMs = route.drop_in ? Infinity : (deadlineOf(event)?.handleByMs ?? Infinity);
    return Date.now() < handleByMs
      ? this.act(attempt, tenant, route, handleByMs)
      : attempt.fail(tooLate(event));
  }

  private async act(
    attempt: EventAttempt,
    tenant: Tenant,
    route: GatedRoute,
    handleByMs: number,
  ): Promise<Outcome> {
    const { event, job, bot, situation } = attempt;
    const context: ActionContext = {
      event,
      tenant,
      bot,
      route,
      replay: job.parcel.replay,
      attempt: attempt.number,
      handleByMs,
      span: job.span,
      situation,
      decided: {},
      job,
      brief: () => this.extensions.brief(context),
    };
    const startedAtMs = performance.now();
    const acted = await route.run(context);
    duration.observeMs({ tenant_id: tenant.id }, performance.now() - startedAtMs);
    const result = await this.extensions.revise(acted, context);
    if ('waitMs' in result) return { kind: 'waiting', delayMs: result.waitMs };
    const acting = attempt.onBehalfOf(result.onBehalfOf);
    if ('setback' in result) return this.retryOrFail(acting, result.setback, route, context);

    this.breakers.find(job.gate)?.noteAlive();
    const { body, replay } = acting.subject;
    return this.fulfil(acting, result, { ...context, event: body, replay });
  }

  private retryOrFail(
    attempt: EventAttempt,
    setback: Setback,
    route: GatedRoute,
    { event, tenant, handleByMs }: ActionContext,
  ): Outcome {
    const { job } = attempt;
    // Where tenants share a breaker, each counts as one lane, so that one's failures stop no one else.
    const witness = route.common?.isShared ? tenant.id : undefined;
    const verdict = judge(job, setback, route.retry, this.breakers.at(job.gate, tenant.id), witness);
    if (verdict.kind === 'dead') return attempt.fail(verdict.cause, verdict.failures);
    const { delayMs, wait, failures } = verdict;
    if (Date.now() + delayMs >= handleByMs) return attempt.fail(tooLate(event, setback), failures);
    return { kind: 'waiting', delayMs, wait, progress: { failures } };
  }

  private async fulfil(attempt: EventAttempt, result: Answered, context: ActionContext): Promise<Outcome> {
    const { event, tenant, replay } = context;
    // Whoever replays an event has seen why it was stopped.
    const isExempt = replay > 0 || isOwnEvent(event);
    const loop = !isExempt && this.loops.admit(context, result.answer, Date.now());
    const fulfilled = loop || (await this.extensions.fulfil(result.answer, context));
    return 'reason' in fulfilled ? attempt.refuse(fulfilled) : attempt.commit(tenant, result, fulfilled);
  }
}
