import type { Operations } from './operation.js';

export const eventsApi = {} as const satisfies Operations;
