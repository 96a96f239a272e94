import { z } from 'zod';
import { clamp } from './clamp.js';
import { wholeNumber } from './config/fields.js';
import type { BotEvent, Delivery } from './event.js';
import { LIMITS } from './limits.js';
import { jsonObject, nameSchema, typedText } from './primitives.js';
import { DAY_MS } from './units.js';

const LAST_MS = Date.UTC(9999, 0);

export const REMINDER_LIMITS = {
  daysAhead: 400,
  /** Messages that one tenant has scheduled, and that are not yet due. */
  perTenant: 100_000,
  cancelsPerAnswer: 50,
  /** For how long after a send a press brings its metadata back. */
  pressDays: 30,
} as const;

const momentSchema = z.iso.datetime({
  offset: true,
  error: 'must be an RFC 3339 time with an offset, such as 2030-01-31T09:00:00+01:00 or 2030-01-31T08:00:00Z',
});

/** A name that a tenant gives to a scheduled message. An id is one too. */
export const messageKeySchema = typedText(
  z.string().regex(/^[!-~]{1,255}$/, 'must be 1 to 255 printable ASCII characters, with no spaces'),
);

/** What a message may say of itself, beside what it shows. */
export const termsShape = {
  send_at: momentSchema.optional().describe('When to send it. A time that has passed means now.'),
  expires_at: momentSchema.optional().describe('If it has not been sent by then, it never is.'),
  key: messageKeySchema
    .optional()
    .describe('A name to cancel it by. It replaces any unsent message of the tenant that has the same key.'),
  metadata: jsonObject(LIMITS.metadataBytes)
    .optional()
    .describe('Comes back as `delivery.metadata` on its button and status events.'),
};
export type MessageTerms = z.infer<z.ZodObject<typeof termsShape>>;

export function checkTerms({ send_at, expires_at, key }: MessageTerms, context: z.RefinementCtx): void {
  const refuse = (name: keyof MessageTerms, message: string): void =>
    context.addIssue({ code: 'custom', path: [name], message });
  if (send_at === undefined) {
    if (key !== undefined) refuse('key', 'names a scheduled message, so it needs "send_at"');
    return;
  }
  if (Date.parse(send_at) > Date.now() + REMINDER_LIMITS.daysAhead * DAY_MS)
    refuse('send_at', `must be at most ${REMINDER_LIMITS.daysAhead} days ahead`);
  if (expires_at !== undefined && Date.parse(expires_at) <= Date.parse(send_at))
    refuse('expires_at', 'must be later than "send_at"');
}

/** The keys or ids of the messages that a handler's answer cancels. */
export const cancelSchema = z.array(messageKeySchema).max(REMINDER_LIMITS.cancelsPerAnswer);

const secondsSchema = wholeNumber(1, (REMINDER_LIMITS.daysAhead * DAY_MS) / 1000);

/** What a route's `remind` has beside the keys of a `reply`. */
export const remindTermsShape = {
  in_seconds: secondsSchema.describe('How long from now to send it.'),
  max_late_seconds: secondsSchema
    .optional()
    .describe('If it has not been sent this long after it was due, it never is.'),
  name: nameSchema
    .optional()
    .describe("A name to cancel it by. It replaces the conversation's unsent reminder of that name."),
  ephemeral: z
    .literal(false, 'can only be false, since a reminder cannot be private')
    .optional()
    .describe('False lets the reminder of a private Discord command go to its channel, for all to see.'),
};

function inUtc(time: string | undefined): string | undefined {
  return time && new Date(clamp(Date.parse(time), 0, LAST_MS)).toISOString();
}

/** What it shows, and its terms as an envelope has them. One that is due is not scheduled, unless it has a key. */
export function splitReply<Reply extends MessageTerms>({
  send_at,
  expires_at,
  key,
  metadata,
  ...content
}: Reply): { content: Omit<Reply, keyof MessageTerms>; terms: MessageTerms } {
  const waits = send_at !== undefined && (key !== undefined || Date.parse(send_at) > Date.now());
  const terms = { send_at: waits ? inUtc(send_at) : undefined, expires_at: inUtc(expires_at), key, metadata };
  return { content, terms };
}

/** Tells the router that a tenant's presses may have metadata from now on. */
export const PRESS_NOTICE_PATTERN = 'presses.expected';

/** Asks the sender what it knows of the message whose button was pressed. */
export const PRESS_PATTERN = 'messages.pressed';

export interface PressQuestion extends Pick<BotEvent, 'tenant_id' | 'bot_id' | 'channel'> {
  account_id: string | undefined;
  /** Every id that its chat goes by, the platform's own first. */
  chat_ids: [string, ...string[]];
  platform_id: string;
}

export interface PressAnswer {
  delivery?: Delivery;
  /** Names an attempt that is still under way in that chat, and may turn out to be this message. */
  attempt?: string;
}
