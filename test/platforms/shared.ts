import type { SimulatedBot } from '../../apps/simulator/src/index.js';
import { useInstallation } from '../support/fixture.js';
import { accepted, reached } from '../support/sends.js';

export const context = useInstallation([['all'], ['outbound-sender']]);

export const user = '15550001';

export const send = (bot: SimulatedBot, message: object) =>
  accepted(context.relevo, bot, { chat_id: user, ...message });

export const ends = async (bot: SimulatedBot, message: object, status: string) =>
  reached(context.relevo, await send(bot, message), status);

export async function callEnds(bot: SimulatedBot, call: object, status: string) {
  const { relevo } = context;
  const { body } = await relevo.api('POST', '/v1/calls', { tenant_id: bot.name, bot_id: bot.name, ...call });
  return reached(relevo, body.id, status, 'calls');
}

/** How many times each sender's breaker for the bot has opened, or closed. */
export function breakerChanges({ name }: SimulatedBot, change: 'opened' | 'closed') {
  return context.relevo
    .hosting('outbound-sender')
    .map(
      ({ logs }) =>
        logs.filter(
          ({ tenant_id, message }) => tenant_id === name && message.startsWith(`a breaker ${change}`),
        ).length,
    );
}
