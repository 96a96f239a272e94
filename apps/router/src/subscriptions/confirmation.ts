import { escapeMarkdown } from '#channels';
import { deriveId, renderTemplate, type Shipment, shipMessage } from '#contracts';
import { messageFor } from '../actions/reply/language.js';
import { envelopeOf } from '../answering/replies.js';
import type { Conclusion } from '../extensions/extension.js';
import { keywordOf } from './consent.js';
import { lastingDestinationOf } from './subscriber.js';

/** A tenant words one, in each of its languages, as a message of this name. */
const MESSAGE_NAMES = { stop: 'opted_out', start: 'opted_in' };

/** Relevo has no words of its own for this: a bot says only what its tenant wrote. */
export function confirmationAfter({ event, tenant, isHandedOver, replay }: Conclusion): Shipment | undefined {
  // The word took hold when it first arrived, and a later one may have undone that.
  if (replay > 0) return undefined;
  const keyword = tenant && keywordOf(event, tenant);
  // Every Telegram chat opens with /start.
  if (!keyword || isHandedOver || event.command?.name === 'start') return undefined;
  const message = messageFor(tenant, MESSAGE_NAMES[keyword], event.user?.language);
  const to = lastingDestinationOf(event);
  if (!message || !to) return undefined;

  const escape = message.format === 'markdown' ? escapeMarkdown : undefined;
  const text = renderTemplate(message.text, { ...event, vars: tenant.vars }, escape);
  if (!text.trim()) return undefined;
  const envelope = envelopeOf(event, deriveId('opt-out confirmation', event.id), to);
  return shipMessage({ ...envelope, content: { ...message, text } });
}
