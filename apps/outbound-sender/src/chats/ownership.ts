import { Injectable } from '@nestjs/common';
import { adapterFor } from '#channels';
import {
  type Bot,
  type Cause,
  chatLaneOf,
  GUILD_FACT_MS,
  isRecord,
  NO_GUILD,
  type OutboundMessage,
} from '#contracts';
import { LiveConfig } from '#tenancy';
import { ChatFacts } from './chat-facts.js';
import { factAbout } from './lessons.js';

/** One answer for a channel that does not exist and for another tenant's, so that neither can be told from the other. */
export const NOT_OWN: Cause = {
  reason: 'chat_not_found',
  detail: "the bot sees no such channel in this tenant's guilds",
};

function addressedTo(message: OutboundMessage, chat_id: string): OutboundMessage {
  return { ...message, to: { chat_id } };
}

/**
 * An interaction's token outlasts its guild's passing to another tenant, so its channel is checked too. Not for the
 * fallback tenant, which hears from users' own copies of the app in anyone's guild.
 */
function chatsAnswered({ to, tenant_id }: OutboundMessage, bot: Bot): string[] {
  if (!to.interaction || to.interaction.id === to.chat_id) return [];
  return adapterFor(bot.channel).sharing?.tenantOf(bot, undefined) === tenant_id ? [] : [to.chat_id];
}

/** Keeps each tenant of a shared bot to its own channels. */
@Injectable()
export class Ownership {
  constructor(
    private readonly facts: ChatFacts,
    private readonly config: LiveConfig,
  ) {}

  /** `unknown`: the platform must first be asked where that chat lies. */
  async check(
    message: OutboundMessage,
    bot: Bot,
    chatIds: string[],
  ): Promise<'own' | 'foreign' | { unknown: string }> {
    const { to } = message;
    for (const chatId of chatIds.length > 0 ? chatIds : chatsAnswered(message, bot)) {
      const guildId =
        (chatId === to.chat_id ? to.guild_id : undefined) ??
        (await this.facts.of(chatLaneOf(addressedTo(message, chatId)))).guild?.value;
      if (guildId === undefined) return { unknown: chatId };
      if (!(await this.holds(message, guildId))) return 'foreign';
    }
    return 'own';
  }

  learn(message: OutboundMessage, chatId: string, channel: unknown): Promise<void> {
    const guildId = isRecord(channel) && typeof channel.guild_id === 'string' ? channel.guild_id : NO_GUILD;
    return this.facts.record([
      factAbout(addressedTo(message, chatId), 'guild', guildId, Date.now(), GUILD_FACT_MS),
    ]);
  }

  /** The guild may have been attached a moment ago. */
  private holds({ tenant_id, bot_id }: OutboundMessage, guildId: string): Promise<true | undefined> {
    return this.config.find(() => {
      const bot = this.config.bot(bot_id);
      return (bot && adapterFor(bot.channel).sharing?.tenantOf(bot, guildId) === tenant_id) || undefined;
    });
  }
}
