import { byCode, type Verdict } from '../shared/failures.js';

export const UNKNOWN_MESSAGE_CODE = 10008;
export const UNKNOWN_WEBHOOK_CODE = 10015;

/** Slow mode and the like, which do not always come as a 429. */
export const THROTTLE_CODES: ReadonlySet<unknown> = new Set([20016, 20028, 20029, 30046, 40003, 40062]);

export const INTERACTION_EXPIRED: Verdict = ['rejected', 'interaction_expired'];

// prettier-ignore
export const VERDICTS = byCode<Verdict>([
  [[40001, 50014], ['unauthorized', 'invalid_token']],
  [[50027], INTERACTION_EXPIRED],
  [[10062], ['expired', 'interaction_expired']],
  [[UNKNOWN_WEBHOOK_CODE], ['rejected', 'interaction_unknown']],
  [[40060], ['expired', 'interaction_already_answered']],
  [[40094], ['rejected', 'follow_ups_exhausted']],
  [[UNKNOWN_MESSAGE_CODE], ['rejected', 'message_not_found']],
  [[10003, 10004, 10013], ['rejected', 'chat_not_found', 'bar']],
  [[50001, 50013, 160002], ['rejected', 'missing_permission', 'cool']],
  [[50007, 50278], ['rejected', 'user_unreachable', 'bar']],
  [[50083, 160005], ['rejected', 'thread_closed']],
  [[50006, 50035, 50109], ['rejected', 'invalid_message']],
  [[40005, 50045], ['rejected', 'too_large']],
  [[200000, 240000], ['rejected', 'content_blocked']],
  [[40333], ['failed', 'blocked_by_cloudflare']],
  [[130000], ['unconfirmed', 'platform_error']],
]);
