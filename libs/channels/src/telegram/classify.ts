import type { PlatformResponse, SendContext, SendOutcome } from '../adapter.js';
import { backoffMs, DEFAULT_BACKOFF, readDelayMs } from '../shared/delays.js';
import { isSuccess, toFailure, type Verdict, verdictOfStatus } from '../shared/failures.js';
import { readFields, readHeader, readId, readString } from '../shared/fields.js';

const CHAT_MIGRATED: Verdict = ['rejected', 'chat_migrated'];

/** Telegram has no error codes of its own and its wording drifts, so these match parts of a description. */
const REFUSALS: [pattern: RegExp, verdict: Verdict][] = [
  [/logged out/i, ['unauthorized', 'logged_out']],
  [/upgraded to a supergroup/i, CHAT_MIGRATED],
  [/bot was blocked|USER_IS_BLOCKED/i, ['rejected', 'blocked_by_user']],
  [/user is deactivated|can't initiate conversation/i, ['rejected', 'user_unreachable']],
  [/bot was kicked|bot is not a member|chat was deleted/i, ['rejected', 'removed_from_chat']],
  [/chat not found/i, ['rejected', 'chat_not_found']],
  [
    /(?:not enough|have no|need administrator) rights|CHAT_WRITE_FORBIDDEN/i,
    ['rejected', 'missing_permission'],
  ],
  [/TOPIC_CLOSED/i, ['rejected', 'thread_closed']],
  [/thread not found/i, ['rejected', 'thread_not_found']],
  [/is too long|too large|is too big/i, ['rejected', 'too_large']],
  [/text is empty|must be non-empty/i, ['rejected', 'empty_text']],
  [/must be encoded in UTF-8|can't parse entities/i, ['rejected', 'invalid_message']],
  [/BUTTON_\w+_INVALID|keyboard button/i, ['rejected', 'invalid_button']],
];

function verdictOf(status: number, description: string | undefined): Verdict {
  // sendMessage exists, so the API root is wrong: the message is not at fault.
  if (status === 404) return ['failed', 'api_not_found'];
  const known =
    (status === 400 || status === 403) && description !== undefined
      ? REFUSALS.find(([pattern]) => pattern.test(description))
      : undefined;
  return known?.[1] ?? verdictOfStatus(status, description !== undefined);
}

export function classify(response: PlatformResponse, { throttles }: SendContext): SendOutcome {
  const body = readFields(response.body);
  if (isSuccess(response.status) && body.ok === true) {
    return { kind: 'sent', platformMessageId: readId(readFields(body.result).message_id) };
  }

  // Telegram makes the two agree, but a relay in between may answer 200 to everything.
  const status =
    isSuccess(response.status) && typeof body.error_code === 'number' ? body.error_code : response.status;
  const parameters = readFields(body.parameters);
  const retryAfterMs = readDelayMs(parameters.retry_after);
  if (retryAfterMs !== undefined || status === 429) {
    const delayMs =
      retryAfterMs ??
      readDelayMs(readHeader(response.headers, 'retry-after')) ??
      backoffMs(DEFAULT_BACKOFF, throttles);
    return { kind: 'throttled', scope: 'undisclosed', delayMs };
  }

  const description = readString(body.description);
  const newChatId = readId(parameters.migrate_to_chat_id);
  return newChatId === undefined
    ? toFailure(verdictOf(status, description), status, description)
    : toFailure(CHAT_MIGRATED, status, description, `the chat's id is now ${newChatId}`);
}
