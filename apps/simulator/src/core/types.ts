import type { JsonObject } from '../http/exchange.js';

export type Channel = 'telegram' | 'discord' | 'whatsapp';

/** Numbers are a convenience for short ids; a Discord snowflake needs a string. */
export type Id = string | number;

/** Who acts, and where. A platform ignores the fields that it has no use for. */
export interface Actor {
  user: Id;
  /** Defaults to the user's private chat, which has the user's id. */
  chat?: Id;
  name?: string;
  language?: string;
  /** The id of a group chat, or `true` to make `chat` one. */
  group?: boolean | Id;
  /** Discord: the guild that `chat` belongs to. */
  guild?: Id;
  /** Telegram: a forum topic. */
  thread?: Id;
  /** WhatsApp: the phone number id written to. Defaults to the app's first. */
  number?: Id;
}

export type AttachmentKind = 'image' | 'video' | 'animation' | 'audio' | 'voice' | 'document' | 'sticker';

export interface InboundAttachment {
  kind: AttachmentKind;
  bytes: Uint8Array | string;
  name?: string;
  mimeType?: string;
}

export interface SayInput extends Actor {
  /** With an attachment, its caption. */
  text?: string;
  attachment?: InboundAttachment;
  /** Telegram and WhatsApp: how long ago the message was written. */
  ageMs?: number;
}

export interface PressInput extends Actor {
  value: string;
  /** The message that holds the button. Defaults to the latest one on record that offers `value`. */
  messageId?: Id;
}

export interface WebhookAnswer {
  ok: boolean;
  /** Of the last attempt; 0 when it got no answer. */
  status: number;
  /** Parsed when the answer is JSON, otherwise its text. */
  body: unknown;
  attempts: number;
  /** Why the delivery failed, when the status does not say. */
  error?: string;
}

/** An object is serialised as its platform would; a string is sent byte for byte. */
export type Payload = object | string;

export interface Delivery<P extends Payload = Payload> {
  payload: P;
  /** Settles once the webhook is acknowledged or given up. Never rejects. */
  accepted: Promise<WebhookAnswer>;
}

export interface PostOptions {
  /** Make one attempt, where the platform would retry a refusal for days. */
  once?: boolean;
}

export interface Button {
  label: string;
  value?: string;
  url?: string;
}

export interface SentAttachment {
  kind: AttachmentKind;
  name?: string;
  url?: string;
  bytes?: Buffer;
  /** The platform's id for a file that it had already. */
  id?: string;
}

/** What the user sees. */
export interface SentContent {
  text: string;
  buttons: Button[][];
  attachments?: SentAttachment[];
  /** Telegram: the formatting, whether it came as entities or as HTML. */
  entities?: JsonObject[];
  template?: { name: string; language: string; components: JsonObject[] };
}

/** An accepted request that changes something but shows no message. */
export interface Action {
  /** Shared with the sends. */
  sequence: number;
  name: string;
  chat?: string;
  params: JsonObject;
  arrivedAtMs: number;
}

export interface SentMessage extends SentContent {
  /** Counts a bot's sends and actions from 1, and goes on counting when old ones leave the record. */
  sequence: number;
  channel: Channel;
  chat: string;
  /** WhatsApp: the phone number id that sent it. */
  account?: string;
  /** Telegram: the forum topic. */
  thread?: string;
  /** The id of the quoted message. */
  replyTo?: string;
  /** Set when a message that was shown before has changed. */
  edited?: true;
  via: 'message' | 'original' | 'follow_up';
  messageId: string;
  arrivedAtMs: number;
  /** The request's parameters, parsed and otherwise untouched. */
  body: JsonObject;
}

export interface Refusal {
  status: number;
  /** The platform's own error code. */
  code: number;
  description: string;
  throttled: boolean;
  chat?: string;
  arrivedAtMs: number;
}
