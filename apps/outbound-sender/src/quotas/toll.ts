import type { OutboundMessage } from '#contracts';
import type { Toll } from '#lanes';

/** `overQuota` is `reject` where the caller is still there to be told. */
export function tollOf({ courtesy, answers_query, channel }: OutboundMessage, overQuota?: 'reject'): Toll {
  if (courtesy) return { unpaced: true };
  return answers_query
    ? { countedIn: channel, unpaced: true, overQuota: 'admit' }
    : { countedIn: channel, overQuota };
}
