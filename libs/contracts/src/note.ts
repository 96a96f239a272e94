import { z } from 'zod';
import { eventSchema } from './event.js';
import { cancelSchema } from './reminder.js';
import { DAY_MS } from './units.js';

/**
 * - `heard`: the user wrote, which opens WhatsApp's window.
 * - `barred`; `marketing_barred`, `marketing_rested`: nothing, or no marketing, gets through. The value is the reason.
 * - `moved`: the chat has a new id. `same_as`: the platform knows it by another.
 * - `guild`: where a Discord channel lies, or `NO_GUILD`.
 */
export type FactKind =
  'heard' | 'barred' | 'marketing_barred' | 'marketing_rested' | 'moved' | 'same_as' | 'guild';

/** A platform does not always say when a user is back, so after this long one message tries again. */
export const BAR_MS = DAY_MS;

/** A channel never changes guilds. This only lets Relevo forget those that are no longer used. */
export const GUILD_FACT_MS = 30 * DAY_MS;

const timeMsSchema = z.int().min(0).max(Date.UTC(9999, 0));

/** Something known about a chat. The latest of each kind holds, so a fact is withdrawn by one that lasts no time. */
const chatFactSchema = z.looseObject({
  /** The chat's lane. */
  chat: z.guid(),
  kind: z.string().regex(/^\w{1,32}$/),
  value: z.string().regex(/^[!-~]{0,256}$/),
  at_ms: timeMsSchema,
  /** Left out, for ever. */
  lasts_ms: z
    .int()
    .min(0)
    .max(2 ** 40)
    .optional(),
});
export type ChatFact = z.infer<typeof chatFactSchema>;

const ownerShape = { version: z.literal(1), id: z.guid(), tenant_id: z.string(), bot_id: z.string() };

/** What the sender needs from an inbound event. It travels on `relevo.outbound`, ahead of the event's replies. */
export const noteSchema = z.compile(
  z.discriminatedUnion('note', [
    z.looseObject({
      ...ownerShape,
      note: z.literal('facts'),
      facts: z.array(chatFactSchema),
      /** Set when the event used some of this account's rate limit. */
      spent: z.looseObject({ account_id: z.string(), at_ms: timeMsSchema }).optional(),
    }),
    z.looseObject({ ...ownerShape, note: z.literal('status'), event: eventSchema }),
  ]),
);

/** Ends messages that have not been sent: those with these keys or ids, or one whose time is up. */
export const withdrawalNoteSchema = z.discriminatedUnion('note', [
  z.object({ ...ownerShape, note: z.literal('cancel'), names: cancelSchema }),
  z.object({ ...ownerShape, note: z.literal('expire'), message_id: z.guid(), at_ms: timeMsSchema }),
]);
export type WithdrawalNote = z.infer<typeof withdrawalNoteSchema>;

export type Note = z.infer<typeof noteSchema> | WithdrawalNote;
export type FactsNote = Extract<Note, { note: 'facts' }>;
export type StatusNote = Extract<Note, { note: 'status' }>;

/** The `platform_type` of an event by which the sender tells the router of a chat's new id. No route sees it. */
export const MIGRATION_NOTE = 'migration_note';
