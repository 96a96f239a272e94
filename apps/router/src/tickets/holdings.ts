import { DAY_MS, TICKET_LIMITS } from '#contracts';
import { type Expiry, type Holding, withheld, without } from '#privacy';
import { retentionProvider } from '#service';
import { userKeysOf } from '../privacy/identity-records.js';
import { SCHEMA } from '../schema.js';
import type { EntryFile } from './entry.js';

const TICKETS = `${SCHEMA}.tickets`;

/** Entries and posts also go with their ticket. In a shared conversation, that is the user's who caused it. */
export const TICKET_HOLDINGS: Holding[] = [
  {
    table: 'ticket_entries',
    json: ['files', 'delivery'],
    show: (row) => ({
      ...without(row, 'place', 'author_key', 'fingerprint', 'deferred', 'delivery_rank'),
      files: (row.files as EntryFile[] | null)?.map(({ attachment }) => attachment),
    }),
    user: {
      where: (person, bind) => `
        t.author_key = ANY (${bind(userKeysOf(person))})
        OR t.ticket_id IN (SELECT id FROM ${TICKETS} WHERE conversation_id = ANY (${bind(person.conversations)}))`,
    },
  },
  withheld('ticket_posts'),
  {
    table: 'tickets',
    json: ['whereabouts'],
    show: (row) => without(row, 'destination', 'holds', 'entry_count'),
    user: {
      where: ({ conversations, bot_id, ids }, bind) =>
        `t.conversation_id = ANY (${bind(conversations)}) OR (t.bot_id = ${bind(bot_id)} AND t.user_id = ANY (${bind(ids)}))`,
    },
  },
  withheld('ticket_numbers'),
];

const KEPT_MS = TICKET_LIMITS.keptDays * DAY_MS;

/** Each takes its entries and posts with it. */
const EXPIRING = { table: TICKETS, rowsPerStep: 50 };

/** A ticket holds what was said, so it is kept no longer than the tenant keeps that elsewhere. */
export const TICKET_EXPIRIES = (['transcripts_days', 'conversations_days'] as const).map(
  (setting): Expiry => ({ ...EXPIRING, setting, datedBy: 'closed_at', keptMs: KEPT_MS }),
);

export const ticketRetention = retentionProvider(KEPT_MS, { ...EXPIRING, column: 'closed_at' });
