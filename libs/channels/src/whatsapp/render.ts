import type { OutboundReply, WhatsAppBot } from '#contracts';
import type { PlatformRequest, Rendering } from '../adapter.js';
import { cleanReply, refuse } from '../shared/reply.js';
import { splitText } from '../shared/text.js';
import { isUserId, toPhone } from './identity.js';
import { type Interactive, layOut } from './interactive.js';
import { findNumber } from './numbers.js';

const TEXT_LENGTH_MAX = 4096;

function addressOf(chatId: string): { to: string } | { recipient: string } | undefined {
  // A user id given as `to` is accepted and never delivered.
  if (isUserId(chatId)) return { recipient: chatId };
  const phone = toPhone(chatId);
  // Without the plus, Meta may put the business's own country code in front.
  return phone === undefined ? undefined : { to: `+${phone}` };
}

function contentOf(text: string, interactive: Interactive | undefined): object {
  if (interactive === undefined) return { type: 'text', text: { body: text } };
  return {
    type: 'interactive',
    interactive: { type: interactive.type, body: { text }, action: interactive.action },
  };
}

export function render(bot: WhatsAppBot, message: OutboundReply): Rendering {
  // Checked again here because a number can be removed, or change hands, while a message waits.
  const number = findNumber(bot, message.to.account_id);
  if (number?.tenant !== message.tenant_id) {
    return refuse('unknown_number', "the sending number is not one of this tenant's numbers on this bot");
  }
  const address = addressOf(message.to.chat_id);
  if (address === undefined)
    return refuse('invalid_destination', 'the chat is neither a phone number nor a user id');
  const reply = cleanReply(message.content);
  if (!reply.ok) return reply;
  const layout = layOut(reply.rows.flat());
  if (!layout.ok) return layout;

  const { interactive, linkLines } = layout;
  const text = linkLines.length > 0 ? `${reply.text}\n\n${linkLines.join('\n')}` : reply.text;
  const requests = splitText(text, TEXT_LENGTH_MAX, interactive?.bodyLengthMax).map(
    (part, index, parts): PlatformRequest => ({
      method: 'POST',
      path: `/${bot.graph_version}/${number.phone_number_id}/messages`,
      headers: { 'content-type': 'application/json', authorization: `Bearer ${number.access_token}` },
      body: {
        messaging_product: 'whatsapp',
        recipient_type: 'individual',
        ...address,
        // Statuses repeat this, and may arrive before the answer that names the platform's own id.
        biz_opaque_callback_data: message.id,
        ...contentOf(part, index === parts.length - 1 ? interactive : undefined),
      },
      repeatable: false,
    }),
  );
  return { ok: true, requests };
}
