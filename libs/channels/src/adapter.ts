import type {
  Bot,
  BotEvent,
  Call,
  Cause,
  Destination,
  EventContent,
  FactKind,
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

/**
 * What a refusal says of the chat, beyond this one message.
 * - `bar`: nothing gets through until the user returns. `cool`: nothing is likely to, for a moment.
 * - `bar_marketing`, `rest_marketing`: no marketing does, until the user asks for it, or for a day.
 * - `close_window`: only templates do. `sync_templates`: what Relevo knows of them is out of date.
 */
export type Consequence =
  'bar' | 'cool' | 'bar_marketing' | 'rest_marketing' | 'close_window' | 'sync_templates';

export type Rejection = { kind: 'rejected'; consequence?: Consequence } & Cause;

/** What a platform's answer means. Adapters classify; the sender decides what follows. */
export type SendOutcome =
  | {
      kind: 'sent';
      /** Of each message that it showed. */
      platformMessageIds: string[];
      /** The platform's answer, out of its wrapping. */
      result: unknown;
      /** The platform announced that this route has no requests left for that long. */
      restMs?: number;
      /** The platform knows the chat by this other id. */
      sameAs?: string;
    }
  /** Not sent. Wait, and use no attempt. `scope` says which of the `SendLimits` keys to pause, if the platform does. */
  | { kind: 'throttled'; scope: 'bot' | 'route' | 'undisclosed'; delayMs: number; slows?: boolean }
  /** Not sent, and it may work later. */
  | ({ kind: 'failed' } & Cause)
  /** It may have been sent. */
  | ({ kind: 'unconfirmed' } & Cause)
  /** Not sent, and it never will be. */
  | Rejection
  /** Not sent, but it may be if it gives something up. */
  | ({ kind: 'concede'; concession: Concession } & Cause)
  /** Not sent: the chat has a new id. */
  | ({ kind: 'moved'; chatId: string } & Cause)
  /** Not sent, and no longer of use to anyone. */
  | ({ kind: 'expired' } & Cause)
  /** Not sent: nothing from these credentials will be, until someone mends them. `mayBeRoute`: or only not this call. */
  | ({ kind: 'unauthorized'; mayBeRoute?: boolean } & Cause);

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
  /** Chats that it names, which on a shared bot must be the tenant's. */
  chatIds?: string[];
}

/** Something that a platform expects an answer to, apart from any reply. */
export interface Query {
  id: string;
  /** The answer when the tenant gives none. */
  standIn(apology: string): Call;
}

/** What an event shows about a chat. */
export interface Observation {
  to: Destination;
  kind: FactKind;
  value?: string;
  /** Left out, when the event was received. */
  atMs?: number;
  /** 0 withdraws what was known. Left out, for ever. */
  lastsMs?: number;
  /** The event used some of the account's rate limit. */
  spendsRate?: boolean;
}

/** A platform's word on a message after it took it. */
export interface Report {
  platformMessageId: string;
  /** Relevo's id, where the platform passed it back. */
  messageId?: string;
  status: 'sent' | 'failed' | 'delivered' | 'read' | undefined;
  rejection?: Rejection & { slows?: boolean };
}

/** For a bot whose chats can belong to different tenants, by where they lie. */
export interface Sharing<B extends Bot> {
  isShared(bot: B): boolean;
  /** Its answer's `guild_id` says where the chat lies. */
  locate(bot: B, chatId: string): Pick<CallPlan, 'request' | 'limits'>;
  tenantOf(bot: B, guildId: string | undefined): string | undefined;
}

export interface SendContext {
  message: OutboundMessage;
  request: PlatformRequest;
  nowMs: number;
  /** How many times in a row this part was throttled, for platforms that name no delay. */
  throttles: number;
}

export type Address = Pick<SendRequest, 'tenant_id' | 'chat_id' | 'account_id' | 'thread_id'>;

/** Everything that differs between platforms, as pure functions: no network, no clock, no storage. */
export interface ChannelAdapter<B extends Bot = Bot> {
  /** Checks the platform's signature over the raw bytes, in constant time. */
  verify(bot: B, headers: Headers, body: Buffer): boolean;
  /** Translates a webhook's body. It takes any JSON and never throws. */
  receive(bot: B, payload: unknown, nowMs: number): Reception;
  /** Where a first reply goes, or undefined when the event cannot be answered. */
  replyDestination(event: BotEvent): Destination | undefined;
  /** Where a send through the API goes, or what is wrong with its chat or account for this tenant. */
  sendDestination(bot: B, request: Address): Destination | Problem;
  render(bot: B, message: OutboundReply, context: RenderContext): Rendering;
  classify(response: PlatformResponse, context: SendContext): SendOutcome;
  limits(bot: B, to: Destination): SendLimits;
  /** Turns a call into a request, or says why this tenant may not make it. */
  planCall(bot: B, tenantId: string, call: Call): CallPlan | ({ ok: false } & Cause);
  observe(event: BotEvent): Observation[];
  /** How often typing must be shown again. */
  typingEveryMs: number;
  queryOf?(event: BotEvent): Query | undefined;
  /** The call that takes away a placeholder which no reply will fill. */
  dismissalOf?(bot: B, to: Destination): Call | undefined;
  /** Whether the time for answering there is up. */
  hasExpired?(to: Destination, nowMs: number): boolean;
  /** Whether the event's chat may have had another id. */
  mayHaveAlias?(event: BotEvent): boolean;
  /** For a platform that reports on messages later. */
  readReport?(event: BotEvent): Report | undefined;
  /** For a platform that bans an address for too many such answers. */
  isInvalidRequest?(response: PlatformResponse): boolean;
  sharing?: Sharing<B>;
}
