import type { Destination, DiscordBot } from '#contracts';
import type { SendLimits } from '../adapter.js';

const PER_SECOND = 50;

/** A route has no rate here: Discord announces each one's in the headers of its answers. */
export function limits(bot: DiscordBot, { chat_id, interaction }: Destination): SendLimits {
  const { per_second = PER_SECOND, per_chat_per_second } = bot.limits;
  return {
    // A key of their own, so that a pause on channel messages does not run out the interactions' 15 minutes.
    bot: interaction ? { key: 'interactions' } : { key: 'bot', perSecond: per_second },
    // Keys reach Redis and logs, so the interaction's id stands in for its token.
    route: { key: interaction ? `route:interaction:${interaction.id}` : `route:channel:${chat_id}` },
    chat:
      per_chat_per_second === undefined
        ? undefined
        : { key: `chat:${chat_id}`, perSecond: per_chat_per_second, burst: 1 },
  };
}
