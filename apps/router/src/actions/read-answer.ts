import { answerSchema, check, formatProblems, parseJson, type Tenant } from '#contracts';
import type { HttpResult } from '#egress';
import { setbackOfFailure, setbackOfStatus } from '#lanes';
import { redact } from '#secrets';
import { ReadingTime } from '#service';
import type { ActionResult } from './action.js';
import { permanent } from './permanent.js';

function readBody(body: string): ActionResult {
  if (!body.trim()) return { answer: {} };
  const json = parseJson(body);
  const answer = json.ok ? check(answerSchema, json.value) : json;
  if (answer.ok) return { answer: answer.value };
  return permanent('invalid_answer', formatProblems(answer.problems));
}

/** A socket's error names the address, and an error page may name the path or the host. */
export function withoutAddress(failure: HttpResult): HttpResult {
  if (failure.kind === 'answered') return { ...failure, body: Buffer.alloc(0) };
  if (failure.kind === 'timeout' || failure.kind === 'too_large') return failure;
  return { ...failure, detail: "the connection to the operator's handler failed" };
}

/** A debugging page may show what the handler was configured with, and the detail is stored and logged. */
export function redacted(
  result: ActionResult,
  tenant: Tenant,
  ...others: (string | undefined)[]
): ActionResult {
  if (!('setback' in result)) return result;
  const secrets = [...others, ...Object.values(tenant.secrets ?? {})];
  return { setback: { ...result.setback, detail: redact(result.setback.detail, secrets) } };
}

/** What a handler's response means. */
export function readAnswer(result: HttpResult, nowMs: number): ActionResult {
  if (result.kind !== 'answered') return { setback: setbackOfFailure('handler', result) };
  // Frameworks put words of their own in a 202, so its body is not read.
  if (result.status === 202) return { answer: {}, isDeferred: true };
  if (result.status < 300) return readBody(result.body.toString());
  return { setback: setbackOfStatus('handler', result, nowMs) };
}

/** An answer has been worked for, so it waits for its tenant's time however long that takes. */
export const answerTime = new ReadingTime();
