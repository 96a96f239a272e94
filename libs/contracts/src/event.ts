import { z } from 'zod';
import { FEATURES } from './features/parts.js';
import { CHANNELS } from './primitives.js';

export const EVENT_TYPES = [
  'message',
  'button',
  'edit',
  'reaction',
  'status',
  'membership',
  'checkout',
  'payment',
  'entitlement',
  'subscription',
  'ticket',
  'other',
] as const;
export type EventType = (typeof EVENT_TYPES)[number];

export type ChatKind = 'private' | 'group' | 'channel';

// Loose objects and plain strings, so that during a rollout an older service passes on what a newer one added.
const text = z.string().optional();
const number = z.number().optional();
const flag = z.boolean().optional();

const chatSchema = z.looseObject({
  id: z.string(),
  kind: z.string(),
  guild_id: text,
  thread_id: text,
  /** A Discord thread is a chat of its own. This is the channel that it is in. */
  parent_id: text,
});

const userSchema = z.looseObject({
  id: z.string(),
  name: text,
  username: text,
  language: text,
  phone: text,
  is_bot: flag,
});
export type EventUser = z.infer<typeof userSchema>;

const commandSchema = z.looseObject({
  name: z.string(),
  args: z.string(),
  options: z.record(z.string(), z.unknown()).optional(),
  /** The option that the user is typing, when Discord asks for suggestions. */
  focused: text,
});

const attachmentSchema = z.looseObject({
  kind: z.string(),
  /** The platform's own. */
  id: z.string(),
  name: text,
  mime_type: text,
  size: number,
  width: number,
  height: number,
  duration_seconds: number,
  /** Signed for each call of a handler, so that a late or replayed event has a link that works. */
  url: text,
  expires_at: text,
});
export type Attachment = z.infer<typeof attachmentSchema>;

/** Every id that a chat goes by: its own, and on WhatsApp a phone number too. */
export const chatNamesSchema = z.looseObject({ chat_id: z.string(), phone: text });
export type ChatNames = z.infer<typeof chatNamesSchema>;

/** What Relevo knows of a message or a call that it sent, on a `status` event, or on a press if it had metadata. */
const deliverySchema = z.looseObject({
  /** Absent for a message that other software sent. */
  id: text,
  /** Never goes back, in whatever order the platform reports. */
  status: z.string(),
  /** The event that it answered. */
  event_id: text,
  reason: text,
  detail: text,
  metadata: z.unknown().optional(),
  /** What the platform answered to a call. */
  result: z.unknown().optional(),
});
export type Delivery = z.infer<typeof deliverySchema>;

const priceShape = { payload: text, currency: text, amount: number };

/** Where a WhatsApp item lay in its webhook. Without `list`, the item was its change's whole value. */
const webhookPlaceSchema = z.looseObject({
  /** The entry, without its changes. */
  entry: z.record(z.string(), z.unknown()),
  field: z.unknown(),
  list: text,
  /** What the change's value held beside its lists of items, with this item's contact alone. */
  value: z.record(z.string(), z.unknown()).optional(),
});
export type WebhookPlace = z.infer<typeof webhookPlaceSchema>;

/** What a channel reads out of a platform's payload. */
const eventContentSchema = z.object({
  type: z.string(),
  platform_type: z.string(),
  /** For an edit, a reaction or a press: the message that it concerns. A WhatsApp press is a message itself. */
  message_id: text,
  account_id: text,
  /** On news of a WhatsApp business account. */
  business_account_id: text,
  /** Absent for what happens outside any chat, such as an inline query or an account notice. */
  chat: chatSchema.optional(),
  user: userSchema.optional(),
  /** The bot's own doing, come back. */
  echo: flag,
  /** By the platform's clock. */
  sent_at: text,
  text,
  command: commandSchema.optional(),
  button: z.looseObject({ value: z.string(), values: z.array(z.string()).optional() }).optional(),
  form: z.looseObject({ id: text, values: z.record(z.string(), z.unknown()) }).optional(),
  attachments: z.array(attachmentSchema),
  album_id: text,
  location: z
    .looseObject({ latitude: z.number(), longitude: z.number(), name: text, address: text })
    .optional(),
  contacts: z.array(z.looseObject({ name: text, phones: z.array(z.string()), user_id: text })).optional(),
  reply_to: z.looseObject({ message_id: z.string(), user_id: text, text }).optional(),
  forwarded: flag,
  reaction: z.looseObject({ added: z.array(z.string()), removed: z.array(z.string()) }).optional(),
  /** `is_self`: the member is the bot. In a private chat, the user has blocked or unblocked it. */
  membership: z.looseObject({ change: z.string(), members: z.array(userSchema), is_self: flag }).optional(),
  migration: z.looseObject({ from: chatNamesSchema, to: chatNamesSchema }).optional(),
  checkout: z.looseObject({ id: z.string(), ...priceShape }).optional(),
  payment: z.looseObject({ id: text, refunded: flag, ...priceShape }).optional(),
  entitlement: z
    .looseObject({ id: z.string(), change: z.string(), sku_id: text, guild_id: text, ends_at: text })
    .optional(),
  delivery: deliverySchema.optional(),
  /** Only the user sees the replies. */
  ephemeral: flag,
  deadline_at: text,
  raw: z.unknown(),
});
export type EventContent = z.infer<typeof eventContentSchema>;

const singleEventSchema = z.looseObject({
  version: z.literal(1),
  id: z.guid(),
  tenant_id: z.string(),
  bot_id: z.string(),
  channel: z.enum(CHANNELS),
  conversation_id: z.guid(),
  trace_id: z.string(),
  received_at: z.iso.datetime(),
  ...eventContentSchema.shape,
  envelope: webhookPlaceSchema.optional(),
  /** `relevo` for an event that Relevo raised itself. */
  source: text,
  /** On Relevo's own work, which no route of a tenant's sees. `platform_type` names it. */
  task: z.looseObject({ queue: text, data: z.unknown() }).optional(),
  ...FEATURES.event,
});

/** An event as ingest accepted it. */
export const eventSchema = z.compile(
  singleEventSchema.extend({
    /** Each message of a gathering, whole and in order. The event is the first, with the text and attachments of all. */
    gathered: z.array(singleEventSchema).optional(),
  }),
);
export type BotEvent = z.infer<typeof eventSchema>;

export type ConversationState = Record<string, unknown>;

/** An event as a handler gets it. */
export type HandlerEvent = BotEvent &
  z.infer<z.ZodObject<typeof FEATURES.briefing>> & {
    attempt: number;
    vars: Record<string, string>;
    state: ConversationState;
  };
