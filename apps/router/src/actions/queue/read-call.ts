import type { Message } from 'amqplib';
import { LIMITS } from '#contracts';
import type { Setback } from '#lanes';
import type { ActionResult } from '../action.js';
import { permanent } from '../permanent.js';
import { readAnswer } from '../read-answer.js';
import { withoutAddress } from '../redaction.js';
import { type Call, type CallEnd, WIRE_VERSION } from './switchboard.js';
import { REDELIVERIES_MAX } from './topology.js';

/** An event that is withdrawn this long after it expired was with a worker at the time. */
const EXPIRY_SLACK_MS = 1000;

export const BROKER_AWAY: Setback = {
  kind: 'outage',
  reason: 'broker_unavailable',
  detail: 'RabbitMQ was unreachable or blocked, or did not take the event',
};

/** Clients write a header as a number, as text or as bytes. */
function headerOf({ properties }: Message, name: string): string | undefined {
  const value: unknown = properties.headers?.[name];
  if (value === undefined || value === null) return undefined;
  return typeof value === 'number' || typeof value === 'string' || Buffer.isBuffer(value)
    ? String(value)
    : '';
}

function readWorkersAnswer(message: Message, isShared: boolean): ActionResult {
  const status = headerOf(message, 'status') ?? '200';
  if ((headerOf(message, 'version') ?? `${WIRE_VERSION}`) !== `${WIRE_VERSION}`)
    return permanent('invalid_answer', `the header "version" must be ${WIRE_VERSION}`);
  if (!/^[2-5]\d\d$/.test(status))
    return permanent('invalid_answer', 'the header "status" must be an HTTP status from 200 to 599');
  if (message.content.length > LIMITS.answerBytes)
    return readAnswer(
      { kind: 'too_large', detail: `the answer is over ${LIMITS.answerBytes} bytes` },
      Date.now(),
    );

  const headers = { 'retry-after': headerOf(message, 'retry-after') };
  const answer = { kind: 'answered', status: Number(status), headers, body: message.content } as const;
  // A tenant can read its dead letters, and what the operator's worker says of a failure is not for it.
  return readAnswer(isShared && answer.status >= 300 ? withoutAddress(answer) : answer, Date.now());
}

function setbackOf(withdrawal: string | undefined, call: Call, { elapsedMs, isDisturbed }: CallEnd): Setback {
  if (withdrawal === 'rejected')
    return { kind: 'permanent', reason: 'worker_rejected', detail: 'a worker rejected the event' };
  if (withdrawal === 'delivery_limit') {
    const detail = `${REDELIVERIES_MAX + 1} times a worker took the event, and died or gave it back`;
    return { kind: 'transient', reason: 'handler_disconnected', detail };
  }
  if (withdrawal === 'expired' && elapsedMs < call.takeWithinMs + EXPIRY_SLACK_MS)
    return {
      kind: 'outage',
      reason: 'workers_busy',
      detail: `no worker took the event in ${call.takeWithinMs} ms`,
    };
  if (isDisturbed) return BROKER_AWAY;
  return withdrawal === undefined
    ? { kind: 'transient', reason: 'handler_timeout', detail: `no answer within ${call.timeoutMs} ms` }
    : { kind: 'transient', reason: 'handler_disconnected', detail: 'a worker died, or gave the event back' };
}

/** What the end of a call means, in the terms of an HTTP handler wherever it has them. */
export function readCall(call: Call, end: CallEnd, isShared: boolean): ActionResult {
  const withdrawal = end.message && headerOf(end.message, 'x-first-death-reason');
  return end.message && withdrawal === undefined
    ? readWorkersAnswer(end.message, isShared)
    : { setback: setbackOf(withdrawal, call, end) };
}
