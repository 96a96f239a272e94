import { Injectable } from '@nestjs/common';
import type { PlatformRequest, Rejection, SendOutcome } from '#channels';
import type { Bot, Cause } from '#contracts';
import { Breaker, judge, type Obstacle, type Wait } from '#lanes';
import { createLog } from '#telemetry';
import { factsOfRejection, factsOfSpelling, noticesOfRejection } from '../chats/lessons.js';
import { Deliveries } from '../deliveries/deliveries.js';
import { isFetchFailure } from './files.js';
import { type FailedSend, setbackOf, wasUnanswered } from './outcomes.js';
import type { SendAttempt, SendJobOutcome } from './send-attempt.js';
import { SendBreakers } from './send-breakers.js';

/** A message that grew old in a long backlog should not die of one 429. */
const THROTTLES_TO_GIVE_UP = 3;

export const RATE_LIMIT: Wait = { kind: 'rate limit' };

const PAUSE_ASKED: Cause = { reason: 'throttled', detail: 'the platform asked for a pause' };

const log = createLog('outbound-sender');

/** A request that has been made. */
export interface Step {
  attempt: SendAttempt;
  bot: Bot;
  request: PlatformRequest;
  isLast: boolean;
  /** How long the lane should rest now. */
  restMs: number;
}

function unknownOutcome(detail: string): Cause {
  return { reason: 'unknown_outcome', detail: `the message may have arrived: ${detail}` };
}

/** Changes the message so that the refusal no longer applies, and says whether that could be done. */
function adapt(
  attempt: SendAttempt,
  refusal: Extract<SendOutcome, { kind: 'moved' | 'concede' | 'rejected' }>,
): boolean {
  if (refusal.kind === 'concede') return attempt.concede(refusal.concession);
  if (refusal.kind === 'rejected') return refusal.consequence === 'close_window' && attempt.fallBack();
  if (!attempt.moveTo(refusal.chatId)) return false;
  attempt.progress.isMoveNews = true;
  return true;
}

/** Decides what follows from a platform's answer, and tells the breakers. */
@Injectable()
export class Aftermath {
  constructor(
    private readonly deliveries: Deliveries,
    readonly breakers: SendBreakers,
  ) {}

  obstacleAt(gate: string): Obstacle | undefined {
    return this.breakers.obstacleAt(gate);
  }

  /** For a message that has waited too long. A platform counts each refused token against the whole address. */
  giveUpUntried(attempt: SendAttempt, bot: Bot): SendJobOutcome | undefined {
    const { job, message } = attempt;
    const reason = message.proxied ? undefined : this.breakers.standingRefusalAt(job.gate);
    if (reason === undefined || job.ageMs < bot.retry.max_wait_ms) return undefined;
    const detail = `still down after ${bot.retry.max_wait_ms} ms: the latest probe was refused, so it was not tried`;
    return attempt.refuse({ reason, detail });
  }

  follow(step: Step, outcome: SendOutcome): SendJobOutcome | Promise<SendJobOutcome> {
    const { attempt, request, restMs } = step;
    const { message, job, progress } = attempt;
    progress.throttles = outcome.kind === 'throttled' ? progress.throttles + 1 : 0;
    if (outcome.kind === 'sent') {
      this.breakers.noteAlive(job.gate, outcome.platformMessageIds.length > 0);
      return this.advance(step, outcome);
    }
    if (request.expendable) return this.skip(step);

    const { id, tenant_id, bot_id } = message;
    const reason = outcome.kind === 'throttled' ? outcome.kind : outcome.reason;
    log.warn('a send did not succeed', {
      tenant_id,
      bot_id,
      trace_id: job.span.traceId,
      message_id: id,
      reason,
    });
    if (message.proxied && outcome.kind !== 'throttled') return this.leaveToCaller(step, outcome);
    switch (outcome.kind) {
      case 'throttled':
        return outcome.isFinal ? attempt.refuse(PAUSE_ASKED, { restMs }) : this.throttle(step);
      case 'unauthorized':
        return outcome.mayBeRoute && !this.isSuspended(job.gate)
          ? this.reject(step, { ...outcome, kind: 'rejected', reason: 'token_refused' })
          : this.recover(step, outcome);
      case 'failed':
      case 'unconfirmed':
        return this.recover(step, outcome);
      default:
        // A refusal is an answer, so the platform is up.
        if (!isFetchFailure(outcome)) this.breakers.noteAlive(job.gate);
        if (outcome.kind === 'expired') return attempt.drop('expired', outcome);
        if (outcome.kind === 'rejected' && request.incidental) return this.skip(step);
        return adapt(attempt, outcome)
          ? attempt.wait(restMs, { kind: 'retry', cause: { reason, detail: outcome.detail } })
          : this.reject(step, { ...outcome, kind: 'rejected' });
    }
  }

  /** Goes on without a request that was not worth waiting for, or failing for. */
  skip(step: Step): SendJobOutcome {
    const { attempt, isLast } = step;
    if (isLast && attempt.part === 0)
      return attempt.drop('cancelled', {
        reason: 'not_shown',
        detail: 'typing is dropped rather than delayed',
      });
    return this.advance({ ...step, restMs: 0 }, { platformMessageIds: [], result: undefined });
  }

  /** Returns nothing when the part should simply be sent again. */
  async resume(step: Step): Promise<SendJobOutcome | undefined> {
    const { attempt, bot } = step;
    const proof = await this.deliveries.awaitProof(attempt);
    if (proof !== undefined) return this.advance(step, { platformMessageIds: [proof], result: undefined });
    if (bot.on_unknown_outcome === 'dead_letter')
      return attempt.refuse(unknownOutcome('its sender stopped mid-attempt'));
    attempt.noteResend();
    return undefined;
  }

  /** The proxy's caller has had the platform's answer, and what to do next is its choice. */
  private leaveToCaller(step: Step, outcome: Extract<SendOutcome, Cause>): SendJobOutcome {
    const { attempt, restMs } = step;
    if (outcome.kind === 'expired') return attempt.drop('expired', outcome);
    if (outcome.kind !== 'rejected') return attempt.refuse(outcome, { restMs });
    this.breakers.noteAlive(attempt.job.gate);
    return this.reject(step, outcome);
  }

  private isSuspended(gate: string): boolean {
    return this.obstacleAt(gate)?.isSuspension ?? false;
  }

  private advance(
    { attempt, isLast, restMs }: Step,
    { platformMessageIds, result, sameAs }: Omit<Extract<SendOutcome, { kind: 'sent' }>, 'kind'>,
  ): SendJobOutcome {
    attempt.isInDoubt = false;
    attempt.progress.sent.push(platformMessageIds);
    return isLast
      ? attempt.succeed({ restMs, result, facts: factsOfSpelling(attempt.message, sameAs) })
      : attempt.wait(restMs, RATE_LIMIT);
  }

  private throttle({ attempt, bot: { retry }, restMs }: Step): SendJobOutcome {
    const { job, progress } = attempt;
    const { reason } = PAUSE_ASKED;
    return job.ageMs < retry.max_wait_ms || progress.throttles < THROTTLES_TO_GIVE_UP
      ? attempt.wait(restMs, { ...RATE_LIMIT, cause: PAUSE_ASKED })
      : attempt.fail({ reason, detail: `still throttled after ${retry.max_wait_ms} ms` }, progress.failures, {
          restMs,
        });
  }

  private reject({ attempt, bot, request, restMs }: Step, rejection: Rejection): SendJobOutcome {
    const { message } = attempt;
    const facts = request.weight === 0 ? [] : factsOfRejection(message, rejection, Date.now());
    return attempt.refuse(rejection, {
      restMs,
      facts,
      shipments: noticesOfRejection(message, bot, rejection),
    });
  }

  private async recover(step: Step, outcome: FailedSend): Promise<SendJobOutcome> {
    const { attempt, bot, request, restMs } = step;
    const { job, progress } = attempt;
    const mayRepeat = outcome.kind === 'unconfirmed' && !request.repeatable;
    const proof = mayRepeat && wasUnanswered(outcome) ? await this.deliveries.awaitProof(attempt) : undefined;
    if (proof !== undefined) return this.advance(step, { platformMessageIds: [proof], result: undefined });

    // A tenant's file server says nothing about the platform, and must not close the gate for others.
    const breaker = isFetchFailure(outcome)
      ? new Breaker()
      : this.breakers.noteFailure(job.gate, bot, outcome.kind === 'unauthorized');
    const verdict = judge(job, setbackOf(outcome, bot.channel, mayRepeat), bot.retry, breaker);
    if (mayRepeat && bot.on_unknown_outcome === 'dead_letter')
      return attempt.refuse(unknownOutcome(outcome.detail));
    if (verdict.kind === 'dead') return attempt.fail(verdict.cause, verdict.failures, { restMs });

    if (mayRepeat) attempt.noteResend();
    progress.failures = verdict.failures;
    return attempt.wait(Math.max(verdict.delayMs, restMs), verdict.wait);
  }
}
