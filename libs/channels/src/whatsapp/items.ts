import type { EventContent } from '#contracts';
import { parseCommand } from '../shared/command.js';
import { type Fields, hashOf, readFields, readId, readString } from '../shared/fields.js';
import { type Contacts, recipientOf, senderOf } from './identity.js';

/** One item of a change, read without regard to its number or tenant. */
export interface Item {
  /** Unique within the number. */
  key: string;
  content: EventContent;
  contact: Fields | undefined;
}

type Meaning = Pick<EventContent, 'type' | 'text' | 'command' | 'button'>;

const OTHER: Meaning = { type: 'other' };

/** What a person can send besides text. */
const CONTENT_TYPES = new Set([
  'image',
  'video',
  'document',
  'audio',
  'sticker',
  'location',
  'contacts',
  'order',
]);

function textOf(message: Fields): string | undefined {
  const content = readFields(message[readString(message.type) ?? 'text']);
  return readString(content.body) ?? readString(content.caption) ?? readString(content.text);
}

function toButton(value: string | undefined): Meaning {
  return value === undefined ? OTHER : { type: 'button', button: { value } };
}

function meaningOf(type: string, message: Fields): Meaning {
  const content = readFields(message[type]);
  switch (type) {
    case 'interactive':
      return toButton(readString(readFields(content.button_reply ?? content.list_reply).id));
    case 'button':
      return toButton(readString(content.payload) ?? readString(content.text));
    case 'reaction':
      return { type: 'reaction' };
    case 'edit':
      return { type: 'edit', text: textOf(readFields(content.message)) };
    default: {
      const text = textOf(message);
      const isMessage = type === 'text' ? text !== undefined : CONTENT_TYPES.has(type);
      return isMessage ? { type: 'message', text, command: parseCommand(text) } : OTHER;
    }
  }
}

export function readMessage(raw: unknown, contacts: Contacts): Item {
  const message = readFields(raw);
  const message_id = readId(message.id);
  const platform_type = readId(message.type) ?? 'unknown';
  const { chat, user, contact } = senderOf(message, contacts);
  const meaning = user === undefined ? OTHER : meaningOf(platform_type, message);
  return {
    key: `message:${message_id ?? hashOf(raw)}`,
    content: { ...meaning, platform_type, message_id, chat, user, attachments: [], raw },
    contact,
  };
}

export function readStatus(raw: unknown, contacts: Contacts): Item {
  const status = readFields(raw);
  const message_id = readId(status.id);
  const name = readId(status.status);
  const { chat, user, contact } = recipientOf(status, contacts);
  const isWhole = message_id !== undefined && name !== undefined;
  // From the item alone, since a repeat may come in another batch, with other contacts.
  const recipient =
    readId(status.recipient_participant_user_id) ??
    readId(status.recipient_participant_id) ??
    readId(status.recipient_user_id) ??
    readId(status.recipient_id);
  return {
    key: isWhole ? `status:${message_id}:${name}:${recipient ?? ''}` : `status:${hashOf(raw)}`,
    content: {
      type: isWhole ? 'status' : 'other',
      platform_type: name ?? 'unknown',
      message_id,
      // A broken status gets no chat, or a route for `other` would answer it, and each answer brings more.
      chat: isWhole ? chat : undefined,
      user,
      attachments: [],
      raw,
    },
    contact,
  };
}

export function readError(raw: unknown): Item {
  return {
    key: `error:${hashOf(raw)}`,
    content: { type: 'other', platform_type: 'error', attachments: [], raw },
    contact: undefined,
  };
}
