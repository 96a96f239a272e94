import type {
  Bot,
  BotEvent,
  Cause,
  Destination,
  EventContent,
  OutboundMessage,
  OutboundReply,
  Problem,
  SendRequest,
} from '#contracts';

export type Headers = Record<string, string | string[] | undefined>;

export interface WebhookResponse {
  status: number;
  headers?: Record<string, string>;
  body?: object;
}

/** One thing that happened on the platform. */
export interface Occurrence {
  /** The same each time the platform repeats it, and unique within the bot. */
  dedupeKey: string;
  tenantId: string;
  content: EventContent;
}

/** A signed item that belongs to no tenant. It is kept as a dead letter that only the operator sees. */
export interface Stray {
  dedupeKey: string;
  reason: string;
  detail: string;
  /** A webhook body that holds this item alone, so that it can be received again once it has a tenant. */
  payload: unknown;
}

export interface Reception {
  occurrences: Occurrence[];
  strays: Stray[];
  /** The answer once everything is stored. */
  acknowledgement: WebhookResponse;
  /** The answer when it could not be stored, for a platform that would not retry a 503. */
  apology?: WebhookResponse;
}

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
}

export interface PlatformResponse {
  status: number;
  headers: Headers;
  /** Undefined when the answer was not JSON. */
  body: unknown;
}

/** What a message gives up after a refusal: its formatting, its quote, or the platform's fetching of its files. */
export type Concession = 'plain' | 'unquoted' | 'uploaded';

export interface RenderContext {
  nowMs: number;
  /** They never change the number of parts, some of which may have gone already. */
  concessions: readonly Concession[];
}

/** One request for each part of the message, in order, or why the platform could not take it. There may be none. */
export type Rendering = { ok: true; requests: PlatformRequest[] } | ({ ok: false } & Cause);

/** What a platform's answer means. Adapters classify; the sender decides what follows. */
export type SendOutcome =
  /** `restMs`: the platform announced that this route has no requests left for that long. */
  | { kind: 'sent'; platformMessageId: string | undefined; restMs?: number }
  /** Not sent. Wait, and use no attempt. `scope` says which of the `SendLimits` keys to pause, if the platform does. */
  | { kind: 'throttled'; scope: 'bot' | 'route' | 'undisclosed'; delayMs: number }
  /** Not sent, and it may work later. */
  | ({ kind: 'failed' } & Cause)
  /** It may have been sent. */
  | ({ kind: 'unconfirmed' } & Cause)
  /** Not sent, and it never will be. */
  | ({ kind: 'rejected' } & Cause)
  /** Not sent: nothing from these credentials will be, until someone mends them. */
  | ({ kind: 'unauthorized' } & Cause);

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

export interface SendContext {
  message: OutboundMessage;
  nowMs: number;
  /** How many times in a row this part was throttled, for platforms that name no delay. */
  throttles: number;
}

/** Everything that differs between platforms, as pure functions: no network, no clock, no storage. */
export interface ChannelAdapter<B extends Bot = Bot> {
  /** Checks the platform's signature over the raw bytes, in constant time. */
  verify(bot: B, headers: Headers, body: Buffer): boolean;
  /** Translates a webhook's body. It takes any JSON and never throws. */
  receive(bot: B, payload: unknown, nowMs: number): Reception;
  /** Where the reply with this index goes, or undefined when the event cannot be answered. */
  replyDestination(event: BotEvent, replyIndex: number): Destination | undefined;
  /** Where a send through the API goes, or what is wrong with its chat or account for this tenant. */
  sendDestination(bot: B, request: SendRequest): Destination | Problem;
  render(bot: B, message: OutboundReply, context: RenderContext): Rendering;
  classify(response: PlatformResponse, context: SendContext): SendOutcome;
  limits(bot: B, to: Destination): SendLimits;
}
