import type { Channel } from '#contracts';
import { discordMedia } from './discord/media.js';
import type { MediaAdapter } from './shared/media.js';
import { telegramMedia } from './telegram/media.js';
import { whatsAppMedia } from './whatsapp/media.js';

export type * from './shared/media.js';

const MEDIA_ADAPTERS: Record<Channel, MediaAdapter> = {
  telegram: telegramMedia,
  discord: discordMedia,
  whatsapp: whatsAppMedia,
};

/** The adapter must be given bots and events of this channel only. */
export function mediaAdapterFor(channel: Channel): MediaAdapter {
  return MEDIA_ADAPTERS[channel];
}
