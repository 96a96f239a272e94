import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import {
  type AnswerReceipt,
  type BotEvent,
  deriveId,
  isUrgent,
  type JobRecord,
  jsonBytes,
  type LateAnswer,
  LIMITS,
  type Parcel,
  raiseTask,
  type StateChanged,
} from '#contracts';
import { Lanes } from '#lanes';
import { type Caller, Refusal, showHistory } from '#service';
import { SpanKind, startSpan } from '#telemetry';
import { type Acceptance, LateAnswersRepository, type Pending } from './late-answers.repository.js';
import { ANSWER_TASK, fateOf, policyOf, taskIdOf } from './tasks.js';

type Verdict = Acceptance['verdict'];

/** A rival answer takes a few milliseconds to commit, unless its conversation is busy. */
const RIVAL_WAIT_MS = 2000;
const RIVAL_POLL_MS = 50;

function overdue(): Refusal {
  const message = 'the time for an answer has passed, and the event becomes a dead letter';
  return Refusal.withFacts('gone', message, { reason: 'answer_overdue' });
}

function notAwaited({ status, reason }: JobRecord): Refusal {
  if (reason === 'answer_overdue') return overdue();
  const message = `the event is not waiting for a late answer: its status is ${status}`;
  return Refusal.withFacts('conflict', message, { reason: 'not_awaited' });
}

function fingerprintOf({
  if_state_changed: _policy,
  state_version: _version,
  ...answer
}: LateAnswer): string {
  return deriveId(JSON.stringify(answer));
}

/** For an event that takes no answer any more. A repeat is told what the first was. */
function verdictAgain(pending: Pending, answer: LateAnswer): Verdict {
  if (!pending.verdict || pending.verdict === 'overdue') throw overdue();
  if (pending.fingerprint === fingerprintOf(answer)) return pending.verdict;
  throw Refusal.withFacts('conflict', 'the event has had another answer', { reason: 'already_answered' });
}

/** The task asks again in the conversation's turn. Asking now lets the caller decide while it is still there. */
function verdictByState(pending: Pending | undefined, answer: LateAnswer): Verdict {
  if (!pending || pending.seenVersion === null) return 'accepted';
  const { state, version } = pending.current;
  const fate = fateOf(answer, pending.seenVersion, version);
  if (fate !== 'refuse') return fate === 'drop' ? 'dropped' : 'accepted';
  const facts: StateChanged = { reason: 'state_changed', state, state_version: version };
  const message = `the conversation's state has changed; to answer all the same, send "state_version": ${version}`;
  throw Refusal.withFacts('conflict', message, facts);
}

/** Takes one answer for each deferred event, and puts it in the event's conversation as a task. */
@Injectable()
export class LateAnswersService {
  constructor(
    private readonly lanes: Lanes,
    private readonly answers: LateAnswersRepository,
  ) {}

  async take(caller: Caller, id: string, answer: LateAnswer): Promise<AnswerReceipt> {
    if (jsonBytes(answer) > LIMITS.answerBytes)
      throw new Refusal('too_large', `the answer is over ${LIMITS.answerBytes} bytes`);
    const untilMs = performance.now() + RIVAL_WAIT_MS;
    for (;;) {
      // Judged before the offer, so that a slow one is followed by a look at what came between.
      const isLast = performance.now() > untilMs;
      const status = await this.offer(caller, id, answer);
      if (status) return { id, status };
      if (isLast)
        throw Refusal.tooMany("another late answer may be about to change the conversation's state", 1000);
      await sleep(RIVAL_POLL_MS);
    }
  }

  /** Nothing if something came between reading and writing, or another answer has to go first. */
  private async offer(caller: Caller, id: string, answer: LateAnswer): Promise<Verdict | undefined> {
    const record = await showHistory(this.lanes.history, caller, 'event', id);
    // In this order, a 202 that commits meanwhile is seen by one read or the other.
    const running = record.status === 'queued' ? await this.running(record) : undefined;
    const pending = await this.answers.find(caller, record);
    if (pending?.verdict || pending?.isLate) return verdictAgain(pending, answer);
    const parcel = pending?.parcel ?? running;
    if (!parcel) throw notAwaited(record);

    const acceptance = {
      verdict: verdictByState(pending, answer),
      fingerprint: fingerprintOf(answer),
      isExclusive: policyOf(answer) === 'refuse',
      version: pending?.current.version,
    };
    return (await this.accept(caller, parcel, answer, acceptance)) ? acceptance.verdict : undefined;
  }

  /** Quick work can overtake its own 202. Its task then waits behind the event, and so learns how that ended. */
  private async running({ id, replay }: JobRecord): Promise<Parcel<BotEvent> | undefined> {
    const parcels = (await this.lanes.history.underWay<BotEvent>([id])).map(({ parcel }) => parcel);
    return parcels.find((parcel) => parcel.replay === replay && !parcel.body.task && !isUrgent(parcel.body));
  }

  private async accept(
    caller: Caller,
    parcel: Parcel<BotEvent>,
    answer: LateAnswer,
    acceptance: Acceptance,
  ): Promise<boolean> {
    const { body: event, replay, traceparent: parent } = parcel;
    const origin = { service: 'router', tenantId: event.tenant_id, parent };
    const span = startSpan(origin, { name: 'take late answer', kind: SpanKind.SERVER });
    const occasion = { id: taskIdOf(ANSWER_TASK, parcel), span };
    const task = raiseTask(event, occasion, { name: ANSWER_TASK, data: { id: event.id, replay, answer } });
    try {
      return await this.answers.accept(caller, parcel, acceptance, task);
    } finally {
      span.end();
    }
  }
}
