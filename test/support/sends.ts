import { expect } from 'vitest';
import type { SimulatedBot } from '../../apps/simulator/src/index.js';
import type { Installation } from './installation.js';
import { until } from './until.js';

/** Returns the id of a message that must be accepted. */
export async function accepted(relevo: Installation, bot: SimulatedBot, message: object) {
  const { status, body } = await relevo.send(bot, message);
  expect(status, `${body.detail}`).toBe(202);
  return body.id as string;
}

/** Waits until a message or a call has that status, and returns its record. */
export function reached(relevo: Installation, id: string, status: string, prefix = 'messages') {
  return until(`${id} is ${status}`, async () => {
    const { body } = await relevo.api('GET', `/v1/${prefix}/${id}`);
    return body.status === status && body;
  });
}

/** Waits until a bot has made `count` requests of that name, and returns all that it has. */
export function actionsOf(bot: SimulatedBot, name: string, count = 1) {
  return until(`${bot.name} has made ${count} of ${name}`, () => {
    const actions = bot.actions.filter((action) => action.name === name);
    return actions.length >= count ? actions : undefined;
  });
}
