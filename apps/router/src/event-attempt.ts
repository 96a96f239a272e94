import {
  type Answer,
  type Bot,
  type BotEvent,
  type Cause,
  type ConversationState,
  type Failure,
  failureOf,
  type Shipment,
  shipMessage,
  type Tenant,
} from '#contracts';
import { bury, type Ending, failedEnding, type Job, type Outcome } from '#lanes';
import { type Conclusion, courtesyAfter } from './answering/courtesies.js';
import { messagesAnswering } from './answering/replies.js';
import { type ConversationEffect, conversationEffectOf } from './conversations/conversation-effect.js';
import { markAnswerToQuery } from './quotas/queries.js';

export type EventJob = Job<BotEvent>;
export type EventOutcome = Outcome<ConversationEffect>;

/** One claim of one event, and each way that the event can end. */
export class EventAttempt {
  readonly event: BotEvent;

  constructor(
    readonly job: EventJob,
    readonly tenant: Tenant | undefined,
    private readonly bot: Bot | undefined,
  ) {
    this.event = job.parcel.body;
  }

  /** Counts from 1. */
  get number(): number {
    return this.job.progress.failures.length + 1;
  }

  pass(): EventOutcome {
    return this.end({ version: 1, status: 'unrouted' }, { status: 'unrouted', messages: [] }, []);
  }

  commit(tenant: Tenant, answer: Answer): EventOutcome {
    const messages = messagesAnswering(this.event, tenant, this.bot, answer);
    if (!messages) {
      const detail = `a ${this.event.platform_type} event has no chat to reply in`;
      return this.refuse({ reason: 'nowhere_to_reply', detail });
    }
    const ending = {
      version: 1,
      status: 'handled',
      errors: this.job.progress.failures,
      replies: answer.replies?.length ?? 0,
      calls: answer.calls?.length,
    } as const;
    if (answer.calls) markAnswerToQuery(this.event, messages);
    const shipments = messages.map((message) => shipMessage(message));
    return this.end(ending, { status: 'handled', messages }, shipments, answer.state);
  }

  /** For an answer that no further attempt could mend. */
  refuse(cause: Cause): EventOutcome {
    return this.fail(cause, [...this.job.progress.failures, failureOf(cause)]);
  }

  fail(cause: Cause, failures: Failure[] = this.job.progress.failures): EventOutcome {
    const letter = bury('router', this.job.parcel, cause, failures);
    return this.end(failedEnding(cause, failures), { status: 'failed', messages: [] }, [letter]);
  }

  private end(
    ending: Ending,
    { status, messages }: Pick<Conclusion, 'status' | 'messages'>,
    shipments: Shipment[],
    state?: ConversationState | null,
  ): EventOutcome {
    const { event, tenant, bot } = this;
    const courtesy = courtesyAfter({ event, tenant, bot, status, messages });
    if (courtesy) shipments.unshift(shipMessage(courtesy));
    // A refusal runs beside its conversation, whose row is not its to write.
    const effect = this.job.refusal ? undefined : conversationEffectOf(event, state);
    return { kind: 'finished', ending, effect, shipments };
  }
}
