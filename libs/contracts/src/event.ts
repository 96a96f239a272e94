import { z } from 'zod';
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
  'other',
] as const;
export type EventType = (typeof EVENT_TYPES)[number];

export const CHAT_KINDS = ['private', 'group', 'channel'] as const;
export type ChatKind = (typeof CHAT_KINDS)[number];

// Loose objects and plain strings, so that during a rollout an older service passes on what a newer one added.
const chatSchema = z.looseObject({
  id: z.string(),
  kind: z.string(),
  guild_id: z.string().optional(),
  thread_id: z.string().optional(),
});

const userSchema = z.looseObject({
  id: z.string(),
  name: z.string().optional(),
  language: z.string().optional(),
  phone: z.string().optional(),
  is_bot: z.boolean().optional(),
});

const commandSchema = z.looseObject({
  name: z.string(),
  args: z.string(),
  options: z.record(z.string(), z.unknown()).optional(),
});

/** What a channel reads out of a platform's payload. */
const eventContentSchema = z.object({
  type: z.string(),
  platform_type: z.string(),
  message_id: z.string().optional(),
  account_id: z.string().optional(),
  /** Absent for what happens outside any chat, such as an inline query or an account notice. */
  chat: chatSchema.optional(),
  user: userSchema.optional(),
  text: z.string().optional(),
  command: commandSchema.optional(),
  button: z.looseObject({ value: z.string() }).optional(),
  attachments: z.array(z.unknown()),
  deadline_at: z.string().optional(),
  raw: z.unknown(),
});
export type EventContent = z.infer<typeof eventContentSchema>;

/** An event as ingest accepted it. */
export const eventSchema = z.compile(
  z.looseObject({
    version: z.literal(1),
    id: z.guid(),
    tenant_id: z.string(),
    bot_id: z.string(),
    channel: z.enum(CHANNELS),
    conversation_id: z.guid(),
    trace_id: z.string(),
    received_at: z.iso.datetime(),
    ...eventContentSchema.shape,
  }),
);
export type BotEvent = z.infer<typeof eventSchema>;

export type ConversationState = Record<string, unknown>;

/** An event as a handler gets it. */
export type HandlerEvent = BotEvent & { attempt: number; state: ConversationState };
