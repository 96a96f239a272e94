import type { BotEvent } from '#contracts';
import type { Report } from '../adapter.js';
import { detailOf } from '../shared/failures.js';
import { type Fields, readFields, readId, readList, readString } from '../shared/fields.js';
import { THROTTLES, VERDICTS } from './errors.js';

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

const STATUSES = new Map<string, Report['status']>([
  ['sent', 'sent'],
  ['failed', 'failed'],
  ['delivered', 'delivered'],
  ['read', 'read'],
  ['played', 'read'],
]);

/** Whatever the code would mean in an answer, this message has ended. */
function rejectionOf({ code, title, error_data }: Fields): Report['rejection'] {
  const verdict = VERDICTS.get(code);
  return {
    kind: 'rejected',
    reason: verdict?.[1] ?? (THROTTLES.has(code) ? 'throttled' : 'delivery_failed'),
    detail: detailOf(
      'WhatsApp took the message and then failed it',
      readId(code) && `code ${readId(code)}`,
      title,
      readFields(error_data).details,
    ),
    consequence: verdict?.[0] === 'rejected' ? verdict[2] : undefined,
    slows: THROTTLES.get(code)?.slows,
  };
}

export function readReport({ message_id, platform_type, raw }: BotEvent): Report | undefined {
  if (message_id === undefined) return undefined;
  const { biz_opaque_callback_data, errors } = readFields(raw);
  const status = STATUSES.get(platform_type);
  return {
    platformMessageId: message_id,
    messageId: UUID.exec(readString(biz_opaque_callback_data) ?? '')?.[0],
    status,
    rejection: status === 'failed' ? rejectionOf(readFields(readList(errors)[0])) : undefined,
  };
}
