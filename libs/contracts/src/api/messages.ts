import type { Operations } from './operation.js';

export const messagesApi = {} as const satisfies Operations;
