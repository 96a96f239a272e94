import { z } from 'zod';
import { jobRecordSchema } from '../history.js';
import { sendRequestSchema } from '../message.js';
import { historyItem, historyList, submission } from './history.js';
import { type Operations, pageSchema } from './operation.js';

const messageRecordSchema = jobRecordSchema.extend({
  status: z.string().describe('scheduled, queued, sent, delivered, read, failed, cancelled or expired'),
  send_at: z.iso.datetime().optional(),
  expires_at: z.iso.datetime().optional(),
  key: z.string().optional(),
  metadata: z.unknown().optional(),
  maybe_sent: z.boolean().optional().describe('It was stopped after an attempt whose answer was lost.'),
  apologised: z.boolean().optional().describe('It failed, and its user was shown an apology in its place.'),
  is_edit: z.boolean().optional().describe('It asked to change an earlier message.'),
});
export type MessageRecord = z.infer<typeof messageRecordSchema>;

export const messagesApi = {
  send: {
    ...submission,
    path: '/v1/messages',
    summary: 'Send a message, now or at a set time',
    body: sendRequestSchema,
    example: {
      body: { tenant_id: 'acme', bot_id: 'acme-telegram', chat_id: '42', text: 'Your order has shipped' },
    },
  },
  list: {
    ...historyList,
    path: '/v1/messages',
    summary: 'List messages, and what became of them',
    answer: pageSchema(messageRecordSchema),
  },
  get: {
    ...historyItem,
    path: '/v1/messages/{id}',
    summary: "Show a message's status",
    answer: messageRecordSchema,
  },
  cancel: {
    method: 'DELETE',
    path: '/v1/messages/{id}',
    summary: 'Cancel a message that has not been sent',
    description:
      'It may be scheduled, queued or waiting for a retry. A repeat gets the same answer. When it is too late, the answer is 409.',
    access: ['send'],
    params: historyItem.params,
    answer: messageRecordSchema,
  },
} as const satisfies Operations;
