import { adapterFor } from '#channels';
import { isoNow } from '#concurrency';
import { behind, deriveId, type OutboundMessage } from '#contracts';

// What becomes of Discord's placeholder when the reply that was to fill it ends unsent.

/** A courtesy that shows nothing, since an interaction has no typing. It only deletes a placeholder that is left. */
export function sweeperAfter(message: OutboundMessage): OutboundMessage | undefined {
  const { id, tenant_id, bot_id, channel, to, event_id } = message;
  const followers = to.interaction?.followed_by;
  if (!followers || adapterFor(channel).hasExpired?.(to, Date.now())) return undefined;
  return {
    version: 1,
    id: deriveId('placeholder', id),
    tenant_id,
    bot_id,
    channel,
    to: behind(to, [id, ...followers]),
    event_id,
    content: { typing: true },
    courtesy: true,
    created_at: isoNow(),
  };
}

/** The message as it is to be replayed, when it left the placeholder to later replies: it must not overwrite them. */
export function yieldingPlaceholder(message: OutboundMessage): OutboundMessage {
  const followers = message.to.interaction?.followed_by;
  return followers?.length ? { ...message, to: behind(message.to, followers), apology: undefined } : message;
}
