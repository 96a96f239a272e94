import { callRequestSchema } from '../message.js';
import { historyItem, historyList, submission } from './history.js';
import type { Operations } from './operation.js';

export const callsApi = {
  make: {
    ...submission,
    path: '/v1/calls',
    summary: 'Make any other request to a platform',
    body: callRequestSchema,
    example: {
      body: {
        tenant_id: 'acme',
        bot_id: 'acme-telegram',
        method: 'sendChatAction',
        params: { chat_id: '42', action: 'typing' },
      },
    },
  },
  list: { ...historyList, path: '/v1/calls', summary: 'List the calls that have ended' },
  get: { ...historyItem, path: '/v1/calls/{id}', summary: "Show a call's status and result" },
} as const satisfies Operations;
