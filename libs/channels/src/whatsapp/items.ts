import type { EventContent } from '#contracts';
import { type Fields, hashOf, readFields, readId } from '../shared/fields.js';
import { readUnixTime } from '../shared/times.js';
import { addresseeOf, type Contacts, identify, type Party, recipientOf, senderOf } from './identity.js';
import { meaningOf } from './meaning.js';

/** One item of a change, read without regard to its number or tenant. */
export interface Item {
  /** Unique within the number. */
  key: string;
  content: EventContent;
  contact: Fields | undefined;
}

export type ItemReader = (raw: unknown, contacts: Contacts, nowMs: number) => Item;

function toMessageItem(raw: unknown, { chat, user, contact }: Party, more?: Partial<EventContent>): Item {
  const message = readFields(raw);
  const id = readId(message.id);
  const platform_type = readId(message.type) ?? 'unknown';
  return {
    key: `message:${id ?? hashOf(raw)}`,
    content: {
      type: 'other',
      platform_type,
      message_id: id,
      chat,
      user,
      sent_at: readUnixTime(message.timestamp),
      attachments: [],
      raw,
      ...(user && meaningOf(platform_type, message)),
      ...more,
    },
    contact,
  };
}

export function readMessage(raw: unknown, contacts: Contacts): Item {
  return toMessageItem(raw, senderOf(readFields(raw), contacts));
}

/** What the business wrote in its own app, on a number that it shares with the API. */
export function readEcho(raw: unknown, contacts: Contacts): Item {
  const customer = addresseeOf(readFields(raw), contacts);
  return toMessageItem(raw, customer, { platform_type: 'smb_message_echoes', echo: true });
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
      sent_at: readUnixTime(status.timestamp),
      attachments: [],
      raw,
    },
    contact,
  };
}

/** An error has neither id nor time, so the same words are a repeat only if they come at about the same time. */
const ERROR_PERIOD_MS = 10_000;

function errorReader(platform_type: string): ItemReader {
  return (raw, _contacts, nowMs) => ({
    key: `error:${hashOf(platform_type, raw, Math.floor(nowMs / ERROR_PERIOD_MS))}`,
    content: { type: 'other', platform_type, attachments: [], raw },
    contact: undefined,
  });
}

export const readError = errorReader('error');
/** What keeps a number from calling says nothing of its messages. */
export const readCallError = errorReader('call_error');

function toNews(platform_type: string, raw: unknown, { chat, user, contact }: Party): Item {
  const sent_at = readUnixTime(readFields(raw).timestamp);
  return {
    key: `${platform_type}:${hashOf(raw)}`,
    content: { type: 'other', platform_type, chat, user, sent_at, attachments: [], raw },
    contact,
  };
}

export function readCall(raw: unknown, contacts: Contacts): Item {
  const call = readFields(raw);
  const customerOf = call.direction === 'BUSINESS_INITIATED' ? addresseeOf : senderOf;
  return toNews('calls', raw, customerOf(call, contacts));
}

export function readCallStatus(raw: unknown, contacts: Contacts): Item {
  return toNews('calls', raw, recipientOf(readFields(raw), contacts));
}

export function readPreference(raw: unknown, contacts: Contacts): Item {
  const { user_id, wa_id } = readFields(raw);
  return toNews('user_preferences', raw, identify({ userId: user_id, phone: wa_id }, contacts));
}
