import { sendRequestSchema } from '../message.js';
import { historyItem, historyList, submission } from './history.js';
import type { Operations } from './operation.js';

export const messagesApi = {
  send: {
    ...submission,
    path: '/v1/messages',
    summary: 'Send a message',
    body: sendRequestSchema,
    example: {
      body: { tenant_id: 'acme', bot_id: 'acme-telegram', chat_id: '42', text: 'Your order has shipped' },
    },
  },
  list: { ...historyList, path: '/v1/messages', summary: 'List messages, and what became of them' },
  get: { ...historyItem, path: '/v1/messages/{id}', summary: "Show a message's status" },
} as const satisfies Operations;
