import { z } from 'zod';
import { LIMITS } from '../limits.js';
import { nameSchema } from '../primitives.js';
import { listOf, section, wholeNumber } from './fields.js';

export const SET_BY_OPERATOR = 'is set for a shared queue as a whole, in "queues"';

const timeoutSchema = wholeNumber(1, LIMITS.handlerTimeoutMs)
  .optional()
  .describe('How long an event may take, in the queue and with a worker. Left out, a minute.');

export const queueActionSchema = section({
  name: nameSchema.optional().describe("A queue of the tenant's own. Naming it here creates it."),
  shared: nameSchema.optional().describe('The id of one of the operator\'s "queues".'),
  timeout_ms: timeoutSchema,
  typing: z.boolean().optional().describe('Left out, typing shows until a worker answers.'),
})
  .refine(({ name, shared }) => (name === undefined) !== (shared === undefined), {
    error: 'needs either "name" or "shared"',
    when: ({ issues }) => issues.length === 0,
  })
  .refine(({ shared, timeout_ms }) => shared === undefined || timeout_ms === undefined, {
    path: ['timeout_ms'],
    error: SET_BY_OPERATOR,
  });
export type QueueAction = z.infer<typeof queueActionSchema>;

/** A queue for the operator's own workers, which routes refer to by its id. */
export const sharedQueueSchema = section({
  id: nameSchema,
  concurrency: wholeNumber(1, 10_000)
    .optional()
    .describe('Conversations in the queue or with its workers at once, over all tenants. Left out, 64.'),
  timeout_ms: timeoutSchema,
  tenants: listOf(nameSchema, 10_000)
    .optional()
    .describe('Who may name it in routes of their own. Left out, every tenant. A profile always may.'),
});
export type SharedQueue = z.infer<typeof sharedQueueSchema>;
