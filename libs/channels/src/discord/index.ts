import type { DiscordBot } from '#contracts';
import type { ChannelAdapter } from '../adapter.js';
import { classify } from './classify.js';
import { replyDestination, sendDestination } from './destination.js';
import { limits } from './limits.js';
import { receive } from './receive.js';
import { render } from './render.js';
import { verify } from './verify.js';

export const discordAdapter: ChannelAdapter<DiscordBot> = {
  verify,
  receive,
  replyDestination,
  sendDestination,
  render,
  classify,
  limits,
};
