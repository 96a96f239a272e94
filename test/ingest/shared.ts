import type { DiscordBot, TelegramBot, WhatsAppApp } from '../../apps/simulator/src/index.js';
import { useInstallation } from '../support/fixture.js';
import { ONE_PROCESS } from '../support/installation.js';

export const context = useInstallation(ONE_PROCESS);

export const MIB = 1024 * 1024;
export const user = 15550001;

/** A tenant that answers every message with its own id. */
export const tenantNamed = (id: string) => ({
  id,
  routes: [{ when: { type: 'message' }, reply: { text: `${id}: {{text}}` } }],
});

/** A bot whose handler takes every event, and repeats the text of a message. */
export async function observedBot<Bot extends TelegramBot | DiscordBot | WhatsAppApp>(
  channel: Bot['channel'],
  options = {},
) {
  const handler = await context.relevo.handler(({ type, text }) =>
    type === 'message' && text ? { replies: [{ text: text.slice(0, 100) }] } : undefined,
  );
  return {
    handler,
    bot: await context.relevo.addBot<Bot>(channel, { routes: [{ http: handler.action }], ...options }),
  };
}

export async function post(path: string, init: RequestInit = {}) {
  const response = await fetch(context.relevo.processes[0].url + path, {
    method: 'POST',
    body: '{}',
    ...init,
  });
  return {
    status: response.status,
    type: response.headers.get('content-type')?.split(';')[0],
    body: await response.json(),
  };
}

export const problem = (status: number) => ({ status, type: 'application/problem+json', body: { status } });
