import type { DiscordBot } from '#contracts';
import type { Sharing } from '../adapter.js';
import { limits } from './limits.js';
import { discordRequest } from './request.js';
import { tenantOfGuild } from './tenant.js';

export const sharing: Sharing<DiscordBot> = {
  isShared: (bot) => bot.guilds !== undefined,

  locate: (bot, chatId) => ({
    request: { ...discordRequest(bot, 'GET', `/channels/${chatId}`), weight: 0 },
    limits: { ...limits(bot, { chat_id: chatId }), route: { key: `route:GET:channels/${chatId}` } },
  }),

  tenantOf: tenantOfGuild,
};
