import type { Channel } from '#contracts';
import type { ChannelAdapter } from './adapter.js';
import { telegramAdapter } from './telegram/index.js';

export type * from './adapter.js';
export { telegramRequest } from './telegram/request.js';
export { TELEGRAM_ALLOWED_UPDATES } from './telegram/update-kinds.js';
export { answerHandshake } from './whatsapp/verify.js';

const ADAPTERS: Partial<Record<Channel, ChannelAdapter>> = { telegram: telegramAdapter };

/** The adapter must be given bots of this channel only. */
export function adapterFor(channel: Channel): ChannelAdapter {
  const adapter = ADAPTERS[channel];
  if (adapter === undefined) throw new Error(`There is no adapter for ${channel}`);
  return adapter;
}
