import type { SimulatedBot } from '../../apps/simulator/src/index.js';
import type { Installation } from '../support/installation.js';
import { accepted, reached } from '../support/sends.js';

export interface Context {
  relevo: Installation;
}

export const HOUR_MS = 3_600_000;
export const chat_id = '15550001';
export const SLOW_RETRY = { retry: { initial_delay_ms: 60_000, max_delay_ms: 60_000 } };
export const STATUSES = { when: { type: 'status' } };

export const inMs = (ms: number) => new Date(Date.now() + ms).toISOString();

export function verbsOf(context: Context) {
  const show = async (id: string) => (await context.relevo.api('GET', `/v1/messages/${id}`)).body;
  return {
    show,
    send: (bot: SimulatedBot, message: object) =>
      accepted(context.relevo, bot, { chat_id, text: 'hi', ...message }),
    becomes: (id: string, status: string) => reached(context.relevo, id, status),
    cancel: (id: string) => context.relevo.api('DELETE', `/v1/messages/${id}`),
    list: async (bot: SimulatedBot, query = '') =>
      (await context.relevo.api('GET', `/v1/messages?chat_id=${chat_id}&bot_id=${bot.name}${query}`)).body,
  };
}
