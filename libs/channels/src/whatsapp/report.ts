import type { BotEvent } from '#contracts';
import type { Alarm, Report, Throttle } from '../adapter.js';
import { DEFAULT_BACKOFF } from '../shared/delays.js';
import { detailOf } from '../shared/failures.js';
import { type Fields, readFields, readId, readList, readString } from '../shared/fields.js';
import { THROTTLES, VERDICTS } from './errors.js';
import { happenedAtMs } from './observe.js';

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

const STATUSES = new Map<string, Report['status']>([
  ['sent', 'sent'],
  ['failed', 'failed'],
  ['delivered', 'delivered'],
  ['read', 'read'],
  ['played', 'read'],
]);

const OUTAGE: Throttle = { scope: 'bot', backoff: DEFAULT_BACKOFF };

/** This message has ended, whatever the code. For those after it, the code means what it would in an answer. */
function readFailure({
  code,
  title,
  error_data,
}: Fields): Pick<Report, 'rejection' | 'throttle' | 'suspends'> {
  const verdict = VERDICTS.get(code);
  return {
    rejection: {
      kind: 'rejected',
      reason: verdict?.[1] ?? (THROTTLES.has(code) ? 'throttled' : 'delivery_failed'),
      detail: detailOf(
        'WhatsApp took the message and then failed it',
        readId(code) && `code ${readId(code)}`,
        title,
        readFields(error_data).details,
      ),
      consequence: verdict?.[0] === 'rejected' ? verdict[2] : undefined,
    },
    throttle: verdict?.[0] === 'failed' ? OUTAGE : THROTTLES.get(code),
    suspends: verdict?.[0] === 'unauthorized',
  };
}

export function readReport(event: BotEvent): Report | undefined {
  const { message_id, platform_type, raw } = event;
  if (message_id === undefined) return undefined;
  const { biz_opaque_callback_data, errors } = readFields(raw);
  const status = STATUSES.get(platform_type);
  return {
    platformMessageId: message_id,
    messageId: UUID.exec(readString(biz_opaque_callback_data) ?? '')?.[0],
    status,
    atMs: happenedAtMs(event),
    ...(status === 'failed' && readFailure(readFields(readList(errors)[0]))),
  };
}

/** An error outside any status names no user, so only what holds for the whole number can follow. */
export function readAlarm({ platform_type, raw }: BotEvent): Alarm | undefined {
  if (platform_type !== 'error') return undefined;
  const { rejection, throttle, suspends } = readFailure(readFields(raw));
  return rejection && (suspends || throttle?.scope === 'bot')
    ? { reason: rejection.reason, throttle }
    : undefined;
}
