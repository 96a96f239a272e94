import { adapterFor, type Concession } from '#channels';
import {
  type Cause,
  type Failure,
  failureOf,
  type OutboundCall,
  type OutboundMessage,
  type OutboundReply,
  type Tenant,
} from '#contracts';
import { failedEnding, type Job, type Outcome, type Progress, type Wait } from '#lanes';
import { fillFallback } from '../chats/fallback-template.js';
import { expiryOf } from '../reminders/expiry.js';
import { conclude, type Finale } from './conclude.js';
import { hasShownNothing, type SendNotes } from './send-notes.js';
import { resent } from './send-metrics.js';

/** Chats that each name another as their new id must not be followed for ever. */
const MOVES_MAX = 3;

export type SendJob = Job<OutboundMessage, SendNotes>;
export type SendJobOutcome = Outcome<SendNotes>;

/** What an end may add to the least that is said of it. */
type Extras = Pick<Finale, 'restMs' | 'facts' | 'shipments' | 'result'>;

/** A call may wait in the lane of another chat than the one that it acts on. */
function movedCall(message: OutboundCall, chat_id: string): OutboundCall {
  const { call = message.call, from } = adapterFor(message.channel).moveCall?.(message.call, chat_id) ?? {};
  return { ...message, call, to: from === message.to.chat_id ? { ...message.to, chat_id } : message.to };
}

/** Undefined where it would act on another message there, or reach the wrong chat. */
function movedReply(message: OutboundReply, chat_id: string): OutboundReply | undefined {
  const { channel, to } = message;
  const adapter = adapterFor(channel);
  const content = adapter.moveReply ? adapter.moveReply(message.content, to.chat_id) : message.content;
  if (!content) return undefined;
  // The event's message means nothing in the new chat, but a receipt for it names no chat.
  const receipt = content.read === true && { read: to.message_id ?? content.read };
  return { ...message, to: { ...to, chat_id, message_id: undefined }, content: { ...content, ...receipt } };
}

/** One claim of one message: its progress so far, and each way that the claim can end. */
export class SendAttempt {
  readonly progress: Progress & SendNotes;
  /** As it is to be sent: to the chat's new id, as the fallback template or as an apology, if it came to that. */
  message: OutboundMessage;
  /** An earlier claim may have sent the current part, and that has not been dealt with. */
  isInDoubt: boolean;
  private readonly claimedAtMs = performance.now();

  constructor(
    readonly job: SendJob,
    private readonly tenant: Tenant | undefined,
  ) {
    const { concessions } = job.parcel.body;
    this.progress = { sent: [], throttles: 0, maybeDuplicated: false, concessions, ...job.progress };
    this.isInDoubt = job.interrupted;
    this.message = this.steered();
  }

  /** The index of the next part to send. */
  get part(): number {
    return (this.message.parts_sent ?? 0) + this.progress.sent.length;
  }

  get platformIds(): string[] {
    return this.progress.sent.flat();
  }

  get hasShownNothing(): boolean {
    return hasShownNothing(this.message, this.progress);
  }

  get ageMs(): number {
    return this.job.ageMs + performance.now() - this.claimedAtMs;
  }

  /** This and the next two say whether there was such a step left to take. */
  moveTo(chatId: string): boolean {
    const { moves = [] } = this.progress;
    const { message } = this;
    const canMove = message.call
      ? adapterFor(message.channel).moveCall?.(message.call, chatId)
      : chatId !== message.to.chat_id && movedReply(message, chatId);
    if (!canMove || moves.length >= MOVES_MAX) return false;
    this.progress.moves = [...moves, chatId];
    this.message = this.steered();
    return true;
  }

  fallBack(): boolean {
    const { content } = this.message;
    const template = this.tenant?.fallback_template;
    if (!template || !content || content.template || !this.hasShownNothing) return false;
    this.progress.sent = [];
    this.progress.fallback = fillFallback(template, content);
    this.message = this.steered();
    return true;
  }

  concede(concession: Concession): boolean {
    const { concessions = [] } = this.progress;
    if (!this.message.content || concessions.includes(concession)) return false;
    this.progress.concessions = [...concessions, concession];
    return true;
  }

  noteResend(): void {
    const { tenant_id, channel } = this.message;
    this.progress.maybeDuplicated = true;
    resent.inc({ tenant_id, channel });
  }

  wait(delayMs: number, wait: Wait, gate?: string): SendJobOutcome {
    // Its alarm may have rung while this claim held it, and does not ring again.
    const expiry = this.dropIfExpired();
    if (expiry) return expiry;
    const progress = { ...this.progress, interrupted: this.isInDoubt };
    return { kind: 'waiting', delayMs, wait, gate, progress };
  }

  succeed(extras: Extras): SendJobOutcome {
    return this.end({ status: 'sent', errors: this.progress.failures, ...extras });
  }

  /** For a message that is no longer of use. It leaves no dead letter. */
  drop(status: 'cancelled' | 'expired', cause: Cause): SendJobOutcome {
    const { reason, detail } = cause;
    return this.end({ status, reason, detail, errors: this.progress.failures });
  }

  dropIfExpired(): SendJobOutcome | undefined {
    const expiry = expiryOf(this.message, Date.now());
    return expiry && this.drop('expired', expiry);
  }

  /** For a message that no further attempt could help. */
  refuse(cause: Cause, extras?: Extras): SendJobOutcome {
    return this.fail(cause, [...this.progress.failures, failureOf(cause)], extras);
  }

  fail(cause: Cause, failures: Failure[], extras?: Extras): SendJobOutcome {
    const { reason, detail, errors } = failedEnding(cause, failures);
    const canApologise =
      this.message.apology !== undefined && this.hasShownNothing && !reason?.startsWith('interaction_');
    if (!canApologise || this.progress.doom)
      return this.end({ status: 'failed', reason, detail, errors, ...extras });
    // Within this job, or the next reply would take the placeholder, and be public even if it was not meant to be.
    this.progress.sent = [];
    this.progress.doom = { reason, detail, errors };
    return this.wait(extras?.restMs ?? 0, { kind: 'turn' });
  }

  private end(finale: Finale): SendJobOutcome {
    const { job, message, progress, tenant } = this;
    const { doom } = progress;
    return doom
      ? conclude(
          { job, message, progress: { ...progress, sent: [] }, tenant },
          {
            status: 'failed',
            ...doom,
            restMs: finale.restMs,
            apologised: finale.status === 'sent' || undefined,
          },
        )
      : conclude({ job, message, progress, tenant, isInDoubt: this.isInDoubt }, finale);
  }

  private steered(): OutboundMessage {
    const { body } = this.job.parcel;
    const { moves, fallback, doom } = this.progress;
    const chat_id = moves?.at(-1);
    if (body.call) return chat_id === undefined ? body : movedCall(body, chat_id);
    // A private reply may have deleted the placeholder already, so its apology takes the same way.
    if (doom) {
      const ephemeral = adapterFor(body.channel).asksPrivacy?.(body.content);
      return { ...body, content: { text: body.apology, ephemeral } };
    }
    const message = fallback ? { ...body, content: { template: fallback } } : body;
    return chat_id === undefined ? message : (movedReply(message, chat_id) ?? message);
  }
}
