import { z } from 'zod';
import { type Call, callSchema, callShape } from './call.js';
import { proxiedSchema } from './features/drop-in/proxied.js';
import { receiptRequestSchema } from './features/tickets/receipt.js';
import { LIMITS } from './limits.js';
import { CHANNELS, jsonObject, nameSchema, platformIdSchema } from './primitives.js';
import { checkTerms, messageKeySchema, termsShape } from './reminder.js';
import { checkReply, type Reply, replySchema, replyShape } from './reply.js';
import { closedObject } from './validation.js';

const requestShape = {
  tenant_id: nameSchema,
  bot_id: nameSchema,
  account_id: platformIdSchema.optional(),
  metadata: jsonObject(LIMITS.metadataBytes).optional(),
};

/** The body of `POST /v1/messages`. */
export const sendRequestSchema = closedObject({
  ...requestShape,
  chat_id: platformIdSchema,
  thread_id: platformIdSchema.optional(),
  ...replyShape,
  ...termsShape,
})
  .superRefine(checkReply)
  .superRefine(checkTerms);
export type SendRequest = z.infer<typeof sendRequestSchema>;

/** The body of `POST /v1/calls`. `chat_id` orders it with that chat's messages. */
export const callRequestSchema = closedObject({
  ...requestShape,
  chat_id: platformIdSchema.optional(),
  ...callShape,
});
export type CallRequest = z.infer<typeof callRequestSchema>;

/** Stands for the guild of a direct channel. */
export const NO_GUILD = 'none';

const destinationSchema = z.looseObject({
  chat_id: platformIdSchema,
  account_id: platformIdSchema.optional(),
  thread_id: platformIdSchema.optional(),
  /** These two come from the event that is being answered. */
  guild_id: platformIdSchema.optional(),
  message_id: platformIdSchema.optional(),
  /** A Discord interaction is answered through its own token, not through the channel. */
  interaction: z
    .looseObject({
      id: z.string(),
      token: z.string(),
      /** This message takes the place of the deferred "thinking…" message. */
      fills_placeholder: z.boolean(),
      /** On the reply that fills it: the later ones, which take its place if this is not sent. Absent if a call may. */
      followed_by: z.array(z.guid()).max(LIMITS.repliesPerAnswer).optional(),
      /** On a private reply or call: the replies before it. If none has taken the public placeholder's place, it deletes that. */
      preceded_by: z.array(z.guid()).max(LIMITS.repliesPerAnswer).optional(),
      /** In its place when public calls are among them, which a sender that does not know this key would delete. */
      preceded_by_calls: z.array(z.guid()).max(LIMITS.repliesPerAnswer).optional(),
      /** The command was declared so: its placeholder is private, and so is what follows. */
      ephemeral: z.boolean().optional(),
      /** The message with the button is private. */
      on_private_message: z.boolean().optional(),
      /** Set only when the time in the id cannot be trusted. */
      expires_at: z.iso.datetime().optional(),
    })
    .optional(),
});
export type Destination = z.infer<typeof destinationSchema>;

/** A call that concerns no chat waits in a lane with a name, such as `guild:1`. No chat's id has a colon. */
export function isChat({ chat_id }: Destination): boolean {
  return !chat_id.includes(':');
}

/** For calls that concern nothing in particular. */
export const BOT_LANE: Destination = { chat_id: 'bot:calls' };

/** A query is answered in a lane of its own: it has seconds, and its chat may be waiting for longer. */
export function queryLaneOf(queryId: string): Destination {
  return { chat_id: `query:${queryId}` };
}

/**
 * What a message gives up after a refusal: its formatting, its quote, the platform's fetching of its files,
 * or, for an edit of a message with a file, the room of a text.
 */
const concessionSchema = z.enum(['plain', 'unquoted', 'uploaded', 'captioned']);
export type Concession = z.infer<typeof concessionSchema>;

const envelopeSchema = z.object({
  version: z.literal(1),
  id: z.guid(),
  tenant_id: z.string(),
  bot_id: z.string(),
  channel: z.enum(CHANNELS),
  to: destinationSchema,
  /** Parts of a split text that went out before the message became a dead letter. A replay skips them. */
  parts_sent: z.int().min(0).optional(),
  /** Those that it had made by then, on which its parts depend. */
  concessions: z.array(concessionSchema).max(concessionSchema.options.length).optional(),
  event_id: z.guid().optional(),
  event_received_at: z.iso.datetime().optional(),
  conversation_id: z.guid().optional(),
  broadcast_id: z.guid().optional(),
  /** Relevo's own, such as typing. No one waits for it, so it never becomes a dead letter. */
  courtesy: z.boolean().optional(),
  /** It answers a query that the platform did put, so no rate, quota or suspension holds it back. */
  answers_query: z.boolean().optional(),
  /** Fills the placeholder if this message cannot, so that its user is not left waiting. */
  apology: z.string().optional(),
  /** It is to wait outside its lane until then. When it is due, this becomes `scheduled_for`. */
  send_at: z.iso.datetime().optional(),
  scheduled_for: z.iso.datetime().optional(),
  key: messageKeySchema.optional(),
  /** It waits at the head of its lane. */
  not_before: z.iso.datetime().optional(),
  expires_at: z.iso.datetime().optional(),
  /** It stands in for the call with this id, and is cancelled if that one was made. */
  unless: z.guid().optional(),
  metadata: jsonObject(LIMITS.metadataBytes).optional(),
  receipt: receiptRequestSchema.optional(),
  proxied: proxiedSchema.optional(),
  created_at: z.iso.datetime(),
});
export type Envelope = z.infer<typeof envelopeSchema>;

export type OutboundReply = Envelope & { content: Reply; call?: undefined };
export type OutboundCall = Envelope & { call: Call; content?: undefined };

/** What is on its way out, from a route or through the API. */
export type OutboundMessage = OutboundReply | OutboundCall;

export const outboundMessageSchema = z.compile(
  z
    .looseObject({ ...envelopeSchema.shape, content: replySchema.optional(), call: callSchema.optional() })
    .refine(
      ({ content, call }) => (content === undefined) !== (call === undefined),
      'needs either "content" or "call"',
    ),
) as z.ZodType<OutboundMessage>;

/** How a send ended, as published on `relevo.results`. */
export interface SendResult {
  version: 1;
  id: string;
  tenant_id: string;
  bot_id: string;
  chat_id: string;
  status: 'sent' | 'failed' | 'cancelled' | 'expired';
  event_id?: string;
  /** One for each part of a split message. */
  platform_message_ids: string[];
  /** An attempt's answer was lost, so the user may have the message twice. */
  maybe_duplicated: boolean;
  reason?: string;
  metadata?: Record<string, unknown>;
}

/** For a message that goes after these, any of which may have taken the placeholder's place. */
export function behind({ interaction, ...to }: Destination, preceded_by: string[] | undefined): Destination {
  return {
    ...to,
    interaction: interaction && {
      ...interaction,
      fills_placeholder: false,
      followed_by: undefined,
      preceded_by,
    },
  };
}

/** Nothing unless the message must not show in a public placeholder's place. */
export function predecessorsOf({ interaction }: Destination): string[] | undefined {
  return interaction?.preceded_by ?? interaction?.preceded_by_calls;
}
