import { historyItem, historyList } from './history.js';
import type { Operations } from './operation.js';

export const eventsApi = {
  list: { ...historyList, path: '/v1/events', summary: 'List events, and what became of them' },
  get: { ...historyItem, path: '/v1/events/{id}', summary: 'Show what became of an event' },
} as const satisfies Operations;
