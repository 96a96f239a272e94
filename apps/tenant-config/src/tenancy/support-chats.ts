import { isDeepStrictEqual } from 'node:util';
import { adapterFor } from '#channels';
import {
  type Bot,
  type Configuration,
  type DiscordBot,
  type Problem,
  quote,
  suggest,
  type SupportChat,
  type Tenant,
} from '#contracts';
import { botsOpenTo } from '#tenancy';

type Fault = [key: keyof SupportChat, message: string];

function faultOnDiscord(
  { chat_id, thread_id, guild_id }: SupportChat,
  bot: DiscordBot,
  tenantId: string,
): Fault | undefined {
  if (chat_id.startsWith('-')) return ['chat_id', 'must be a Discord channel id: digits only'];
  if (thread_id !== undefined)
    return ['thread_id', 'a Discord thread is a channel: give its id as "chat_id"'];
  if (bot.guilds !== undefined && guild_id === undefined)
    return ['guild_id', 'is required, because the bot has "guilds"'];
  if (adapterFor('discord').sharing?.tenantOf(bot, guild_id) !== tenantId)
    return ['guild_id', "is not one of this tenant's guilds on that bot"];
  if (!bot.gateway) return ['bot', 'needs "gateway: true", or it cannot hear what agents reply'];
  const missing = (['guild_messages', 'message_content'] as const).find(
    (intent) => bot.intents?.includes(intent) === false,
  );
  return missing && ['bot', `needs "${missing}" among its "intents", or it cannot read what agents reply`];
}

function faultOf(chat: SupportChat, tenantId: string, bots: Bot[]): Fault | undefined {
  // Its own only, so that another tenant's bot is one that does not exist.
  const own = botsOpenTo(tenantId, bots);
  const bot = own.find(({ id }) => id === chat.bot);
  if (!bot) {
    const hint = suggest(
      chat.bot,
      own.map(({ id }) => id),
    );
    return ['bot', `there is no bot ${quote(chat.bot)} for this tenant${hint}`];
  }
  if (bot.channel === 'whatsapp') return ['bot', 'must be a Telegram or Discord bot'];
  if (bot.channel === 'discord') return faultOnDiscord(chat, bot, tenantId);
  if (!chat.chat_id.startsWith('-')) return ['chat_id', "must be a Telegram group's id, which is negative"];
  return chat.guild_id === undefined ? undefined : ['guild_id', 'does not apply to Telegram'];
}

function chatOf(tenant: Tenant | undefined, { profiles }: Configuration): SupportChat | undefined {
  return (tenant?.support ?? profiles.find(({ id }) => id === tenant?.extends)?.support)?.chat;
}

/** Paths start at the tenant. */
export function supportChatProblemsOf(tenant: Tenant, next: Configuration): Problem[] {
  const chat = chatOf(tenant, next);
  const [key, message] = (chat && faultOf(chat, tenant.id, next.bots)) ?? [];
  if (key === undefined || message === undefined) return [];
  return tenant.support
    ? [{ path: ['support', 'chat', key], message }]
    : [{ path: ['extends'], message: `for the profile's support.chat.${key}: ${message}` }];
}

/** Only of chats that the edit names anew: no tenant's setting may keep the operator from taking a bot or a guild back. */
export function supportChatProblemsIn(next: Configuration, current: Configuration): Problem[] {
  const stored = new Map(current.tenants.map((tenant) => [tenant.id, tenant]));
  return next.tenants.flatMap((tenant, index) =>
    isDeepStrictEqual(chatOf(tenant, next), chatOf(stored.get(tenant.id), current))
      ? []
      : supportChatProblemsOf(tenant, next).map(({ path, message }) => ({
          path: ['tenants', index, ...path],
          message,
        })),
  );
}
