import {
  type Bot,
  type BotEvent,
  type Cause,
  type Failure,
  failureOf,
  flatten,
  type Parcel,
  shipMessage,
  type Tenant,
} from '#contracts';
import { bury, type Ending, failedEnding, type Job, type Outcome } from '#lanes';
import type { Answered, Consequences, Principal } from './actions/action.js';
import { courtesyAfter } from './answering/courtesies.js';
import { messagesAnswering } from './answering/replies.js';
import { conversationEffectOf } from './conversations/conversation-effect.js';
import type { Conclusion } from './extensions/extension.js';
import type { Extensions } from './extensions/extensions.js';
import type { Situation } from './extensions/situation.js';
import { markAnswerToQuery } from './quotas/queries.js';

export type EventJob = Job<BotEvent>;

/** One claim of one event, and each way that the event can end. */
export class EventAttempt {
  readonly event: BotEvent;

  constructor(
    readonly job: EventJob,
    readonly tenant: Tenant | undefined,
    readonly bot: Bot | undefined,
    readonly situation: Situation,
    private readonly extensions: Extensions,
    private readonly principal?: Principal,
  ) {
    this.event = job.parcel.body;
  }

  /** Counts from 1. */
  get number(): number {
    return this.job.progress.failures.length + 1;
  }

  /** The event that is being answered. */
  get subject(): Parcel<BotEvent> {
    return this.principal?.parcel ?? this.job.parcel;
  }

  onBehalfOf(principal: Principal | undefined): EventAttempt {
    const { job, tenant, bot, situation, extensions } = this;
    return principal ? new EventAttempt(job, tenant, bot, situation, extensions, principal) : this;
  }

  pass(): Outcome {
    return this.end({ version: 1, status: 'unrouted' }, { status: 'unrouted', messages: [] }, []);
  }

  commit(tenant: Tenant, result: Answered, consequences: Consequences[]): Outcome {
    const { answer } = result;
    const event = this.subject.body;
    const messages = messagesAnswering(event, tenant, this.bot, answer);
    if (!messages) {
      const detail = `a ${event.platform_type} event has no chat to reply in`;
      return this.refuse({ reason: 'nowhere_to_reply', detail });
    }
    const ending = {
      version: 1,
      status: 'handled',
      errors: this.job.progress.failures,
      replies: answer.replies?.length ?? 0,
      calls: answer.calls?.length,
      ...result.ending,
    } as const;
    if (answer.calls) markAnswerToQuery(event, messages);
    // A late answer is slow by design, and so is left out of the delay of replies.
    const shipments = messages.map((message) =>
      shipMessage(this.principal ? { ...message, event_received_at: undefined } : message),
    );
    return this.end(
      ending,
      { status: 'handled', messages },
      [{ shipments }, result, ...consequences],
      result,
    );
  }

  /** For an answer that no further attempt could mend. */
  refuse(cause: Cause): Outcome {
    return this.fail(cause, [...this.job.progress.failures, failureOf(cause)]);
  }

  fail(cause: Cause, failures: Failure[] = this.job.progress.failures): Outcome {
    const letter = bury('router', this.subject, cause, failures);
    return this.end(failedEnding(cause, failures), { status: 'failed', messages: [] }, [
      { shipments: [letter] },
    ]);
  }

  private end(
    ending: Ending,
    { status, messages }: Pick<Conclusion, 'status' | 'messages'>,
    consequences: Consequences[],
    { answer, isDeferred, isHandedOver }: Answered = { answer: {} },
  ): Outcome {
    const { event, tenant, bot, situation, job, principal } = this;
    const conclusion = {
      event,
      tenant,
      bot,
      status,
      messages,
      isHandedOver,
      situation,
      span: job.span,
      replay: job.parcel.replay,
    };
    // A refusal runs beside its conversation, whose records are not its to write.
    const all = job.refusal ? consequences : [...consequences, ...this.recordsOf(conclusion)];
    if (principal) all.push(principal.ended(ending));
    const shipments = flatten(all.map((each) => each.shipments));
    for (const { afterword } of consequences) if (afterword) shipments.push(...afterword);
    const effects = flatten(all.map((each) => each.effects));
    // Until a deferred answer comes, the user is right to see a placeholder.
    const courtesy =
      !isDeferred && courtesyAfter(principal ? { ...conclusion, event: principal.parcel.body } : conclusion);
    if (courtesy) shipments.unshift(shipMessage(courtesy));
    const visit = job.refusal
      ? undefined
      : conversationEffectOf(event, answer, tenant, conclusion.replay > 0);
    if (visit) effects.push(visit);
    return { kind: 'finished', ending, effects, shipments };
  }

  /** Each of the events that this one stands for is recorded as itself, and the answer follows the last. */
  private recordsOf(conclusion: Conclusion): Consequences[] {
    const { gathered } = this.event;
    if (!gathered) return this.extensions.record(conclusion);
    return gathered.flatMap((event, index, { length }) =>
      this.extensions.record({
        ...conclusion,
        event,
        part: index,
        messages: index === length - 1 ? conclusion.messages : [],
      }),
    );
  }
}
