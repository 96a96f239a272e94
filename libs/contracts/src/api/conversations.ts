import { z } from 'zod';
import { nameSchema, platformIdSchema } from '../primitives.js';
import { closedObject } from '../validation.js';
import { byGuid, type Operations, pageSchema, pageSizeSchema } from './operation.js';

const optionalText = z.string().nullable();

const conversationSchema = z.looseObject({
  id: z.guid(),
  tenant_id: z.string(),
  bot_id: z.string(),
  channel: z.string(),
  account_id: optionalText,
  chat_id: optionalText,
  thread_id: optionalText,
  user: z
    .looseObject({ id: z.string(), name: optionalText, language: optionalText, phone: optionalText })
    .nullable()
    .describe('Who last wrote.'),
  state: z.record(z.string(), z.unknown()),
  created_at: z.iso.datetime(),
  last_event_at: z.iso.datetime(),
});

export const conversationsApi = {
  list: {
    method: 'GET',
    path: '/v1/conversations',
    summary: 'List conversations',
    access: ['read', 'support'],
    query: closedObject({
      tenant_id: nameSchema.optional(),
      bot_id: nameSchema.optional(),
      chat_id: platformIdSchema.optional(),
      cursor: z.guid().optional(),
      limit: pageSizeSchema,
    }),
    answer: pageSchema(conversationSchema),
  },
  get: {
    method: 'GET',
    path: '/v1/conversations/{id}',
    summary: 'Show a conversation and its state',
    access: ['read', 'support'],
    params: byGuid,
    answer: conversationSchema,
  },
} as const satisfies Operations;
