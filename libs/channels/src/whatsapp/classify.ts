import { isRecord } from '#contracts';
import type { PlatformResponse, SendContext, SendOutcome } from '../adapter.js';
import { backoffMs, readDelayMs } from '../shared/delays.js';
import { isSuccess, toFailure, verdictOfStatus } from '../shared/failures.js';
import { readFields, readHeader, readId, readList } from '../shared/fields.js';
import { NUMBER_THROTTLE, THROTTLES, VERDICTS } from './errors.js';

export function classify(response: PlatformResponse, { throttles }: SendContext): SendOutcome {
  const { status, headers } = response;
  const body = readFields(response.body);
  const [accepted] = readList(body.messages);
  if (isSuccess(status) && isRecord(accepted))
    return { kind: 'sent', platformMessageId: readId(accepted.id) };

  // The code decides: Meta's HTTP statuses do not tell a throttle from a refusal.
  const error = readFields(body.error);
  const throttle = THROTTLES.get(error.code) ?? (status === 429 ? NUMBER_THROTTLE : undefined);
  if (throttle) {
    const delayMs = readDelayMs(readHeader(headers, 'retry-after')) ?? backoffMs(throttle.backoff, throttles);
    return { kind: 'throttled', scope: throttle.scope, delayMs };
  }
  const code = readId(error.code);
  const verdict = VERDICTS.get(error.code) ?? verdictOfStatus(status, code !== undefined);
  return toFailure(
    verdict,
    status,
    code && `code ${code}`,
    error.message,
    readFields(error.error_data).details,
  );
}
