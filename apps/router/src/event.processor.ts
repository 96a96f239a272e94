import { Injectable } from '@nestjs/common';
import {
  type Answer,
  type BotEvent,
  type Cause,
  type Failure,
  failureOf,
  shipMessage,
  type Tenant,
} from '#contracts';
import { type Admission, Breakers, bury, type Job, judge, type Outcome, type Processor } from '#lanes';
import { counter, createLog, secondsHistogram, type Span, SpanKind, startSpan } from '#telemetry';
import { LiveConfig } from '#tenancy';
import { Actions } from './actions/actions.js';
import { type ConversationEffect, conversationEffectOf } from './conversations/conversation-effect.js';
import { ConversationsRepository } from './conversations/conversations.repository.js';
import { messagesAnswering } from './replies.js';
import { type GatedRoute, RouteTable } from './routing/route-table.js';

type EventJob = Job<BotEvent>;

/** An outcome, with a word for logs and metrics and, after a failure, its reason. */
type Handled = Outcome<ConversationEffect> & {
  result: 'handled' | 'unrouted' | 'retry' | 'dead';
  reason?: string;
};

const log = createLog('router');
const attempts = counter('relevo_events_handled_total', 'Attempts to handle an event', [
  'tenant_id',
  'outcome',
]);
const duration = secondsHistogram('relevo_action_duration_seconds', "Time spent in a route's action", []);

/** Runs the first matching route's action on the event at the head of a conversation. */
@Injectable()
export class EventProcessor implements Processor<BotEvent, ConversationEffect> {
  private readonly breakers = new Breakers('router');

  constructor(
    private readonly config: LiveConfig,
    private readonly routes: RouteTable,
    private readonly actions: Actions,
    private readonly conversations: ConversationsRepository,
  ) {
    config.onChange(() => this.breakers.probeAllNow());
  }

  admit(gate: string): Admission {
    if (!this.config.loaded) return { room: 0 };
    const route = this.routes.at(gate);
    if (!route) return { room: Infinity };
    const { room = Infinity, reopensInMs } = this.breakers.find(gate)?.admit() ?? {};
    return { room, reopensInMs, concurrency: this.actions.concurrencyOf(route) };
  }

  async run(job: EventJob): Promise<Outcome<ConversationEffect>> {
    const { body: event, traceparent } = job.parcel;
    const { tenant_id, bot_id, trace_id } = event;
    this.breakers.find(job.gate)?.noteStart();
    const tenant = await this.config.find(() => this.config.tenant(tenant_id));
    const route = this.routes.match(event);
    if (route && route.gate !== job.gate) return { kind: 'waiting', delayMs: 0, gate: route.gate };

    const attempt = job.progress.failures.length + 1;
    const attributes = { tenant_id, bot_id, attempt, route: route?.gate, 'messaging.message.id': event.id };
    const span = startSpan('process relevo.events', {
      kind: SpanKind.CONSUMER,
      parent: traceparent,
      attributes,
    });
    let handled: Handled;
    if (!tenant)
      handled = this.dead(
        job,
        { reason: 'unknown_tenant', detail: `the tenant ${tenant_id} was removed` },
        [],
      );
    else if (!route)
      handled = { kind: 'finished', result: 'unrouted', effect: conversationEffectOf(event), shipments: [] };
    else handled = await this.act(job, tenant, route, span);

    const { result: outcome, reason } = handled;
    span.end(reason);
    attempts.inc({ tenant_id, outcome });
    log.info('event handled', {
      tenant_id,
      bot_id,
      trace_id,
      event_id: event.id,
      route: route?.gate,
      attempt,
      outcome,
      reason,
    });
    return handled;
  }

  private async act(
    job: EventJob,
    tenant: Tenant,
    route: GatedRoute,
    { traceparent }: Span,
  ): Promise<Handled> {
    const event = job.parcel.body;
    const startedAtMs = performance.now();
    const result = await this.actions.run(route, {
      event,
      tenant,
      attempt: job.progress.failures.length + 1,
      traceparent,
      loadState: () => this.conversations.stateOf(event.conversation_id),
    });
    duration.observe((performance.now() - startedAtMs) / 1000);

    if ('answer' in result) {
      this.breakers.find(route.gate)?.noteAlive();
      return this.commit(job, result.answer, traceparent);
    }
    const verdict = judge(job, result.setback, route.retry, this.breakers.at(route.gate, tenant.id));
    if (verdict.kind === 'dead') return this.dead(job, verdict.cause, verdict.failures);
    const { delayMs, failures } = verdict;
    return {
      kind: 'waiting',
      result: 'retry',
      reason: result.setback.reason,
      delayMs,
      progress: { failures },
    };
  }

  private commit(job: EventJob, { replies, state }: Answer, traceparent: string): Handled {
    const event = job.parcel.body;
    const messages = messagesAnswering(event, replies ?? []);
    if (!messages) {
      const cause = {
        reason: 'nowhere_to_reply',
        detail: `a ${event.platform_type} event has no chat to reply in`,
      };
      return this.dead(job, cause, [...job.progress.failures, failureOf(cause)]);
    }
    const shipments = messages.map((message) => shipMessage(message, { traceparent }));
    return { kind: 'finished', result: 'handled', effect: conversationEffectOf(event, state), shipments };
  }

  private dead({ parcel }: EventJob, cause: Cause, failures: Failure[]): Handled {
    const shipments = [bury('router', parcel, cause, failures)];
    return {
      kind: 'finished',
      result: 'dead',
      reason: cause.reason,
      effect: conversationEffectOf(parcel.body),
      shipments,
    };
  }
}
