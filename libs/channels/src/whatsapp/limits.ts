import type { Destination, WhatsAppBot } from '#contracts';
import type { SendLimits } from '../adapter.js';

const PER_SECOND = 80;
const PER_USER_PER_SECOND = 1 / 6;
/** Meta lends 45. The margin covers its clock and ours disagreeing about what has been paid back. */
const PER_USER_BURST = 40;

export function limits(bot: WhatsAppBot, { chat_id, account_id = '' }: Destination): SendLimits {
  const pair = `${account_id}:${chat_id}`;
  return {
    bot: { key: account_id, perSecond: bot.limits.per_second ?? PER_SECOND },
    route: { key: `route:${pair}` },
    chat: {
      key: `chat:${pair}`,
      perSecond: bot.limits.per_chat_per_second ?? PER_USER_PER_SECOND,
      burst: PER_USER_BURST,
    },
  };
}
