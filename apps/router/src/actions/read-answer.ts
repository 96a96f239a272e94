import { answerSchema, check, formatProblems, parseJson } from '#contracts';
import type { HttpResult } from '#egress';
import { setbackOfFailure, setbackOfStatus } from '#lanes';
import type { ActionResult } from './action.js';
import { permanent } from './permanent.js';

function readBody(body: string): ActionResult {
  if (!body.trim()) return { answer: {} };
  const json = parseJson(body);
  const answer = json.ok ? check(answerSchema, json.value) : json;
  if (answer.ok) return { answer: answer.value };
  return permanent('invalid_answer', formatProblems(answer.problems));
}

/** What a handler's response means. */
export function readAnswer(result: HttpResult, nowMs: number): ActionResult {
  if (result.kind !== 'answered') return { setback: setbackOfFailure('handler', result) };
  // Frameworks put words of their own in a 202, so its body is not read.
  if (result.status === 202) return { answer: {}, isDeferred: true };
  if (result.status < 300) return readBody(result.body.toString());
  return { setback: setbackOfStatus('handler', result, nowMs) };
}
