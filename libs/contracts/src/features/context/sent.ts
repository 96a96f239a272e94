import { z } from 'zod';
import type { BotEvent } from '../../event.js';
import type { OutboundMessage } from '../../message.js';
import { type Reply, showsMessage } from '../../reply.js';
import type { TemplateUse } from '../../whatsapp-template.js';
import { type TranscriptEntry, transcriptEntrySchema } from './entry.js';
import { CONTEXT_LIMITS } from './limits.js';

/** The task by which the sender tells the router of a message that no turn holds. */
export const SENT_NOTE = 'sent note';
export const sentNoteSchema = z.compile(
  z.object({
    entry: transcriptEntrySchema,
    /** Its chat gets a conversation if it has none. */
    opens: z.boolean().optional(),
  }),
);

export function isSentNote({ task, platform_type }: BotEvent): boolean {
  return task !== undefined && platform_type === SENT_NOTE;
}

/** As much of a message as a transcript keeps: never a file, nor a way to fetch one. */
export function gistOf(
  text: string | undefined,
  attachments: readonly { kind?: string; name?: string }[] = [],
): Pick<TranscriptEntry, 'text' | 'truncated' | 'attachments'> {
  const { entryTextLength } = CONTEXT_LIMITS;
  const isLong = text !== undefined && text.length > entryTextLength;
  return {
    // Not between the halves of a character.
    text: isLong ? text.slice(0, entryTextLength).replace(/[\ud800-\udbff]$/, '') : text,
    truncated: isLong || undefined,
    attachments:
      attachments.length > 0 ? attachments.map(({ kind = 'file', name }) => ({ kind, name })) : undefined,
  };
}

function textOf({ name, parameters = [] }: TemplateUse): string {
  return `[${name}] ${Object.values(parameters).join(', ')}`.trimEnd();
}

function choicesOf({ buttons, list }: Reply): TranscriptEntry['buttons'] {
  if (list) return list.items.map(({ label }) => ({ label }));
  return buttons?.length ? buttons.flat().map(({ label, url }) => ({ label, url })) : undefined;
}

/** Nothing for a call, or for a reply that only acts, such as a reaction. */
export function entryOfMessage(
  { id, channel, content, proxied }: OutboundMessage,
  at: string,
): TranscriptEntry | undefined {
  if (proxied?.gist) return { at, from: 'bot', ...proxied.gist, message_id: id };
  if (!content || !showsMessage(content)) return undefined;
  const template = channel === 'whatsapp' ? content.template : undefined;
  return {
    at,
    from: 'bot',
    buttons: template ? undefined : choicesOf(content),
    message_id: id,
    template: template?.name,
    edited: content.edit === undefined ? undefined : true,
    ...(template ? gistOf(textOf(template)) : gistOf(content.text, content.attachments)),
  };
}

/** A reply is recorded with its event. One that is scheduled, or answers no event, is recorded once it is sent. */
export function isRecordedWhenSent({ event_id, send_at, scheduled_for }: OutboundMessage): boolean {
  return event_id === undefined || (send_at ?? scheduled_for) !== undefined;
}
