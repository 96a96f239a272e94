import type { OutboundMessage } from '#contracts';
import { adapterFor } from './adapters.js';

/** Whether it is meant for one member of its chat alone. */
export function isPrivate({ channel, content, to }: OutboundMessage): boolean {
  const editsPrivate = content?.edit !== undefined && to.interaction?.on_private_message === true;
  const asksPrivacy = content && (adapterFor(channel).asksPrivacy?.(content) ?? content.ephemeral);
  return editsPrivate || asksPrivacy === true || to.interaction?.ephemeral === true;
}
