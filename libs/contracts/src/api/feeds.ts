import { z } from 'zod';
import { transcriptEntrySchema } from '../features/context/entry.js';
import { jobRecordSchema } from '../history.js';
import { chatFilterSchema, nameSchema } from '../primitives.js';
import { closedObject } from '../validation.js';
import { type Operations, pageSizeSchema } from './operation.js';

/** How much one request reads, whatever its filter. */
export const FEED_LIMITS = {
  /** After a cursor. */
  windowMs: 30_000,
  /** With no cursor: the latest endings of all, or the latest jobs of one chat. */
  recentEndings: 50_000,
  recentJobsOfChat: 1000,
  /** How far back in its conversation an event's text is looked for. */
  recentTurns: 200,
} as const;

const CURSOR = /^\d{1,16}(\.[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.\d{1,9})?$/;

const feedQuerySchema = closedObject({
  tenant_id: nameSchema.optional(),
  bot_id: nameSchema.optional(),
  chat_id: chatFilterSchema.optional(),
  cursor: z.string().regex(CURSOR, 'must be the cursor of a page').optional(),
  limit: pageSizeSchema,
});
export type FeedQuery = z.infer<typeof feedQuerySchema>;

export const feedRecordSchema = jobRecordSchema.extend({
  tenant_id: z.string().nullable().describe('Null for a dead letter that belongs to no tenant.'),
  ended_at: z.iso.datetime(),
  transcript: z
    .array(transcriptEntrySchema)
    .optional()
    .describe('Of an event: what the user said and the replies, if the tenant keeps transcripts.'),
});
export type FeedRecord = z.infer<typeof feedRecordSchema>;

const feedPageSchema = z.object({
  data: z.array(feedRecordSchema),
  cursor: z.string().describe('A feed has no last page: ask again with it for what ends later.'),
  complete_until: z.iso.datetime().describe('No later page has anything that ended before this.'),
  behind_ms: z
    .number()
    .describe('How far that is from the newest that can be read. Above 0, ask again at once.'),
});
export type FeedPage = z.infer<typeof feedPageSchema>;

const feed = {
  method: 'GET',
  description:
    'In the order in which they ended. With no cursor, the latest `limit`. Following `cursor` misses nothing, and repeats only an event whose late answer has since ended it.',
  access: ['read'],
  query: feedQuerySchema,
  answer: feedPageSchema,
} as const;

export const feedsApi = {
  events: { ...feed, path: '/v1/events/feed', summary: 'Follow events as they end' },
  messages: { ...feed, path: '/v1/messages/feed', summary: 'Follow messages and calls as they end' },
  deadLetters: { ...feed, path: '/v1/dead-letters/feed', summary: 'Follow dead letters as they are stored' },
} as const satisfies Operations;
