import { shorten } from '#channels';
import { type BotEvent, deriveId, type OutboundAttachment, TICKET_LIMITS } from '#contracts';
import { storableText } from '#database';
import { filesOf, type HeldFile } from '#media';
import { userKeyOf } from '../identity/user-key.js';

/** A file that came through the API is only described. */
export type EntryFile = HeldFile | { attachment: Omit<OutboundAttachment, 'data'>; source?: undefined };

/** One thing that was said or done on a ticket. */
export interface Entry {
  id: string;
  kind: 'message' | 'reply' | 'note' | 'assignment' | 'closing';
  author?: string;
  /** The router's key for a user who wrote it in a chat. */
  author_key?: string;
  text?: string;
  files?: EntryFile[];
}

export function kept(
  text: string | undefined,
  lengthMax: number = TICKET_LIMITS.textLength,
): string | undefined {
  return text?.trim() ? storableText(shorten(text, lengthMax)) : undefined;
}

/** A ticket is closed once, by whoever comes first. */
export function closingIdOf(ticketId: string): string {
  return deriveId('ticket-closing', ticketId);
}

export function authorOf({ tenant_id, bot_id, user }: BotEvent): Pick<Entry, 'author' | 'author_key'> {
  if (!user) return {};
  return {
    author: kept(user.name ?? user.phone ?? user.id, TICKET_LIMITS.nameLength),
    author_key: userKeyOf({ tenant_id, bot_id }, user.id),
  };
}

/** What an event says, with what is not text put into words. */
export function wordsOf({
  type,
  text,
  button,
  form,
  reaction,
  location,
  contacts = [],
}: BotEvent): string | undefined {
  const place = location && [location.name, location.address, `${location.latitude}, ${location.longitude}`];
  const lines = [
    type === 'edit' ? `(edited) ${text ?? ''}` : text,
    button && `(pressed) ${(button.values ?? [button.value]).join(', ')}`,
    form && `(form) ${JSON.stringify(form.values)}`,
    reaction?.added.length && `(reacted) ${reaction.added.join(' ')}`,
    place && `(location) ${place.filter(Boolean).join(', ')}`,
    ...contacts.map(({ name = '', phones }) => `(contact) ${name} ${phones.join(', ')}`),
  ];
  return kept(lines.filter(Boolean).join('\n'));
}

/** A live location is edited every few seconds for hours. */
export function isLiveLocationMove({ type, location }: BotEvent): boolean {
  return type === 'edit' && location !== undefined;
}

/** Nothing for an event that leaves agents nothing to see, such as a reaction taken back. */
export function messageOf(ticketId: string, event: BotEvent): Entry | undefined {
  if (isLiveLocationMove(event)) return undefined;
  const files = filesOf(event);
  const isOpaque = event.type === 'message' && files.length === 0;
  const text = wordsOf(event) ?? (isOpaque ? '(a kind of message that cannot be shown)' : undefined);
  if (text === undefined && files.length === 0) return undefined;
  return {
    id: deriveId('ticket-entry', ticketId, event.id),
    kind: 'message',
    ...authorOf(event),
    text,
    files,
  };
}

export function storedFilesOf({ files }: Entry): string | undefined {
  return files?.length ? JSON.stringify(files) : undefined;
}

export function parseFiles(stored: string | null): EntryFile[] {
  return JSON.parse(stored ?? '[]') as EntryFile[];
}
