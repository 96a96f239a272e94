import type { DiscordBot } from '#contracts';
import { type Fields, readFields, readId } from '../shared/fields.js';

/** The key in `authorizing_integration_owners` for an application that a guild has added. */
const GUILD_INSTALL = '0';

/** Who gets what happens in a guild or, with no id, outside any. */
export function tenantOfGuild(bot: DiscordBot, guildId: string | undefined): string | undefined {
  if (bot.guilds === undefined) return bot.tenant;
  return guildId !== undefined && Object.hasOwn(bot.guilds, guildId)
    ? bot.guilds[guildId]
    : bot.fallback_tenant;
}

/** A user can bring their own copy of the app into a guild that never added it; that is not the guild's traffic. */
export function isUserInstall({ guild_id, authorizing_integration_owners: owners }: Fields): boolean {
  return owners !== undefined && readId(readFields(owners)[GUILD_INSTALL]) !== readId(guild_id);
}

export function tenantOfInteraction(bot: DiscordBot, interaction: Fields): string | undefined {
  return tenantOfGuild(bot, isUserInstall(interaction) ? undefined : readId(interaction.guild_id));
}
