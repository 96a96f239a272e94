import type { HandlerEvent } from '#contracts';
import type { MediaLinks } from '#media';
import type { ActionContext } from './action.js';

/** The event as a bot's own code gets it. */
export async function handlerEventOf(context: ActionContext, media: MediaLinks): Promise<HandlerEvent> {
  const { event, tenant, attempt } = context;
  return {
    ...event,
    attachments: media.attachmentsOf(event),
    attempt,
    vars: tenant.vars ?? {},
    state: await context.loadState(),
  };
}
