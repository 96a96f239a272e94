import type { Channel, DiscordBot, TelegramBot, WhatsAppApp } from '../../apps/simulator/src/index.js';
import type { Logic } from './handler-server.js';
import type { BotOptions, Installation } from './installation.js';

export interface BotOf {
  telegram: TelegramBot;
  discord: DiscordBot;
  whatsapp: WhatsAppApp;
}

export type HandledBotOptions = BotOptions & { http?: object; route?: object };

export const QUICK_RETRY = { attempts: 3, initial_delay_ms: 10 };

export const replying = (...texts: string[]) => ({ replies: texts.map((text) => ({ text })) });

/** Answers each event with how many its conversation has had. */
export function counting({ state }) {
  const count = (state.count ?? 0) + 1;
  return { ...replying(`${count}`), state: { count } };
}

/** A bot whose last route is a handler. */
export async function handledBot<C extends Channel>(
  relevo: Installation,
  channel: C,
  logic: Logic,
  { http = {}, route = {}, routes = [], ...options }: HandledBotOptions = {},
) {
  const handler = await relevo.handler(logic);
  const last = { http: { ...handler.action, ...http }, retry: QUICK_RETRY, ...route };
  return { handler, bot: await relevo.addBot<BotOf[C]>(channel, { routes: [...routes, last], ...options }) };
}
