import type { Bot, Call, Cause, Concession, Destination, EventUser, SendRequest } from '#contracts';

export type HttpMethod = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** A file in a form. The sender decodes or fetches it. */
export interface FilePart {
  field: string;
  name: string;
  /** Left out, the type that its server gives. */
  mimeType?: string;
  source: { url: string } | { base64: string };
  /** The most that the platform takes. */
  bytesMax: number;
}

export interface Form {
  fields: Record<string, string>;
  files: FilePart[];
}

export interface PlatformRequest {
  method: HttpMethod;
  /** Follows the API root. It may hold a token, so it is never logged. */
  path: string;
  headers: Record<string, string>;
  /** Sent as JSON. */
  body?: object;
  /** Sent as multipart, in place of `body`. */
  form?: Form;
  /** A request that goes first. `bodyWith` takes the `id` in its answer, and gives this one's body. */
  upload?: { request: PlatformRequest; bodyWith(id: string): object };
  /** Sending it twice has the effect of sending it once. */
  repeatable: boolean;
  /** How many messages the chat's limits count it as: 1 unless given, 0 for typing or a reaction, more for an album. */
  weight?: number;
  /** Dropped, rather than waited for or tried again. */
  expendable?: boolean;
  /** If the platform refuses it, the message that it comes with is sent all the same. */
  incidental?: boolean;
}

export type { Concession };

export interface RenderContext {
  nowMs: number;
  /** They never change the number of parts once a message has gone: `captioned` comes with the first. */
  concessions: readonly Concession[];
}

/** One request for each part of the message, in order, or why the platform could not take it. There may be none. */
export type Rendering = { ok: true; requests: PlatformRequest[] } | ({ ok: false } & Cause);

/** The limits on one send. Keys are unique within the bot. */
export interface SendLimits {
  /** What all chats share: the bot, or a WhatsApp number. `perSecond` is absent where the send is exempt. */
  bot: { key: string; perSecond?: number };
  /** What a throttled answer pauses short of the whole bot: a chat, or a Discord route's major parameter. */
  route: { key: string };
  /** A steady rate for the chat, of which `burst` sends may be borrowed ahead. */
  chat?: { key: string; perSecond: number; burst: number };
  group?: { key: string; perMinute: number };
}

export interface CallPlan {
  ok: true;
  request: PlatformRequest;
  limits: SendLimits;
  /** What it acts on, which orders it when nothing else does: a chat, or a name such as `guild:1`. */
  target: Destination;
  /** The query that it answers. */
  queryId?: string;
  /** A purchase waits for this answer, and the call can do nothing else. */
  answersCheckout?: boolean;
  /** The call as it is made, if it sends a new message that only the user who is being answered is to see. */
  privateCall?: Call;
  /** What to make instead where there is no placeholder, if it is meant to send a new message and would fill one. */
  withoutPlaceholder?: Call;
  /** Chats that it names, which on a shared bot must be the tenant's. */
  chatIds?: string[];
}

/** For a bot whose chats can belong to different tenants, by where they lie. */
export interface Sharing<B extends Bot> {
  isShared(bot: B): boolean;
  /** Its answer's `guild_id` says where the chat lies. */
  locate(bot: B, chatId: string): Pick<CallPlan, 'request' | 'limits'>;
  tenantOf(bot: B, guildId: string | undefined): string | undefined;
}

export type Address = Pick<SendRequest, 'tenant_id' | 'chat_id' | 'account_id' | 'thread_id'>;

export interface Audience {
  kind: 'private' | 'group';
  /** Where a private chat goes by its user's id. */
  user?: EventUser;
}
