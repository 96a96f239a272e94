import { z } from 'zod';
import { deadLetterSchema, PAYLOAD_DEPTH_MAX, STAGES } from '../dead-letter.js';
import { traceIdSchema } from '../history.js';
import { LIMITS } from '../limits.js';
import { nameSchema, timeSchema } from '../primitives.js';
import { closedObject, oneOf } from '../validation.js';
import { byGuid, type Operations, pageSchema, pageSizeSchema, serialCursorSchema } from './operation.js';

const filterSchema = closedObject({
  tenant_id: nameSchema.optional(),
  bot_id: nameSchema.optional(),
  trace_id: traceIdSchema.optional(),
  stage: oneOf(STAGES).optional(),
  reason: nameSchema.optional(),
  since: timeSchema.optional(),
  until: timeSchema.optional(),
});
export type DeadLetterFilter = z.infer<typeof filterSchema> & { ids?: string[] };

const deadLetterGroupSchema = z.looseObject({
  tenant_id: z.string().nullable(),
  stage: z.string(),
  reason: z.string(),
  count: z.int(),
  oldest_at: z.iso.datetime(),
  newest_at: z.iso.datetime(),
});

const bulkReportSchema = z.looseObject({
  matched: z.int().describe('With `cursor`: how many of those first counted had not been reached.'),
  done: z.int(),
  skipped: z
    .array(z.object({ id: z.string(), detail: z.string() }))
    .describe('The first hundred that could not be replayed. They stay.'),
  dry_run: z.boolean(),
  skipped_count: z.int().optional().describe('With `limit`: how many could not be replayed.'),
  next_cursor: z.string().nullable().optional().describe('With `limit`: where to go on. Null at the end.'),
});
export type BulkReport = z.infer<typeof bulkReportSchema>;

const bulkSchema = closedObject({
  ...filterSchema.shape,
  ids: z.array(z.guid()).min(1).max(LIMITS.pageSize).optional(),
  all: z.boolean().default(false),
  limit: z.int().min(1).max(LIMITS.pageSize).optional().describe('Stops after this many.'),
  cursor: z
    .string()
    .regex(/^\d{1,18}\.\d{1,18}(\.\d{1,10})?$/, 'must be the next_cursor of an earlier answer')
    .optional()
    .describe('Goes on from an earlier answer, and leaves out whatever has arrived since the first.'),
  dry_run: z.boolean().default(false),
});
export type BulkRequest = z.infer<typeof bulkSchema>;

const inBulk = {
  method: 'POST',
  description: 'Oldest first. It needs a filter, or `all`. `dry_run` only counts.',
  access: ['manage'],
  body: bulkSchema,
  example: { body: { all: true } },
  answer: bulkReportSchema,
} as const;

export const deadLettersApi = {
  list: {
    method: 'GET',
    path: '/v1/dead-letters',
    summary: 'List dead letters, newest first',
    access: ['read'],
    query: closedObject({
      ...filterSchema.shape,
      cursor: serialCursorSchema.optional(),
      limit: pageSizeSchema,
    }),
    answer: pageSchema(deadLetterSchema),
  },
  groups: {
    method: 'GET',
    path: '/v1/dead-letters/groups',
    summary: 'Count dead letters by tenant, stage and reason',
    access: ['read'],
    query: filterSchema,
    answer: pageSchema(deadLetterGroupSchema),
  },
  get: {
    method: 'GET',
    path: '/v1/dead-letters/{id}',
    summary: 'Show a dead letter',
    access: ['read'],
    params: byGuid,
    answer: deadLetterSchema,
  },
  retry: {
    method: 'POST',
    path: '/v1/dead-letters/{id}/retry',
    summary: 'Send a dead letter through again',
    description: 'It joins the tail of its conversation, with new attempts. `payload` replaces its payload.',
    access: ['manage'],
    params: byGuid,
    body: closedObject({ payload: z.unknown().optional() }),
    bodyDepthMax: PAYLOAD_DEPTH_MAX + 1,
    example: { body: {} },
    status: 202,
    answer: byGuid,
  },
  discard: {
    method: 'DELETE',
    path: '/v1/dead-letters/{id}',
    summary: 'Discard a dead letter',
    access: ['manage'],
    params: byGuid,
    status: 204,
  },
  retryAll: { ...inBulk, path: '/v1/dead-letters/retry', summary: 'Retry the dead letters that match' },
  discardAll: { ...inBulk, path: '/v1/dead-letters/discard', summary: 'Discard the dead letters that match' },
} as const satisfies Operations;
