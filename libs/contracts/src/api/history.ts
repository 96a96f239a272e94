import { z } from 'zod';
import { HISTORY_KEYS, jobRecordSchema, traceIdSchema } from '../history.js';
import { nameSchema, platformIdSchema } from '../primitives.js';
import { closedObject } from '../validation.js';
import { byGuid, pageSchema, pageSizeSchema } from './operation.js';

const CURSOR = /^\d{1,17}\.[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

const historyQuerySchema = closedObject({
  id: z.guid().optional(),
  trace_id: traceIdSchema.optional(),
  chat_id: platformIdSchema.optional(),
  tenant_id: nameSchema.optional(),
  bot_id: nameSchema.optional(),
  cursor: z.string().regex(CURSOR, 'must be the next_cursor of a page').optional(),
  limit: pageSizeSchema,
}).refine(
  (query) => HISTORY_KEYS.some((key) => query[key] !== undefined),
  `give one of ${HISTORY_KEYS.join(', ')}`,
);
export type HistoryQuery = z.infer<typeof historyQuerySchema>;

// Events, messages and calls are all read as history.

export const historyList = {
  method: 'GET',
  description: `Newest first, with a row for each replay. It needs one of ${HISTORY_KEYS.join(', ')}.`,
  access: ['read'],
  query: historyQuerySchema,
  example: { query: { chat_id: '42' } },
  answer: pageSchema(jobRecordSchema),
} as const;

export const historyItem = {
  method: 'GET',
  access: ['read'],
  params: byGuid,
  answer: jobRecordSchema,
} as const;

/** What a message and a call have in common: a queue takes them, once for each `Idempotency-Key`. */
export const submission = {
  method: 'POST',
  access: ['send'],
  headers: {
    'Idempotency-Key': 'A repeat under this key gets the same id; another request under it gets 409.',
  },
  status: 202,
  answer: byGuid,
} as const;
