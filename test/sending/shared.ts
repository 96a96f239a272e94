import type { Channel, SimulatedBot } from '../../apps/simulator/src/index.js';
import { range } from '../support/bots.js';
import { useInstallation } from '../support/fixture.js';
import type { BotOptions } from '../support/installation.js';
import { accepted } from '../support/sends.js';

export const context = useInstallation([['all'], ['outbound-sender']]);

export const chat_id = '15550001';

/** Windows and statuses have tests of their own. */
export function addBot<Bot extends SimulatedBot>(
  channel: Channel,
  { bot, simulator, ...options }: BotOptions = {},
) {
  const window = channel === 'whatsapp' ? 'ignore' : undefined;
  return context.relevo.addBot<Bot>(channel, {
    ...options,
    bot: { window, ...bot },
    simulator: { statuses: false, ...simulator },
  });
}

export const send = (bot: SimulatedBot, message: object) =>
  accepted(context.relevo, bot, { chat_id, ...message });

export async function sendInTurn(bot: SimulatedBot, count: number, chat = chat_id) {
  const ids = [];
  for (const index of range(count)) ids.push(await send(bot, { chat_id: chat, text: `${index}` }));
  return ids;
}

export const describeMessage = async (id: string) =>
  (await context.relevo.api('GET', `/v1/messages/${id}`)).body;
