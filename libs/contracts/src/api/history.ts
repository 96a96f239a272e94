import { z } from 'zod';
import { HISTORY_KEYS, jobRecordSchema, traceIdSchema } from '../history.js';
import { chatFilterSchema, nameSchema } from '../primitives.js';
import { closedObject } from '../validation.js';
import { byGuid, pageSchema, pageSizeSchema, timeCursorSchema } from './operation.js';

/** As many as fit in an address that any proxy passes. */
const IDS_MAX = 100;

const idsSchema = z
  .string()
  .refine(
    (text) => z.array(z.guid()).max(IDS_MAX).safeParse(text.split(',')).success,
    `must be up to ${IDS_MAX} ids, separated by commas`,
  );

const historyQuerySchema = closedObject({
  id: z.guid().optional(),
  ids: idsSchema.optional().describe(`In place of id: up to ${IDS_MAX}, separated by commas.`),
  trace_id: traceIdSchema.optional(),
  chat_id: chatFilterSchema.optional(),
  tenant_id: nameSchema.optional(),
  bot_id: nameSchema.optional(),
  cursor: timeCursorSchema.optional(),
  limit: pageSizeSchema,
}).refine(
  (query) => query.ids !== undefined || HISTORY_KEYS.some((key) => query[key] !== undefined),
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
