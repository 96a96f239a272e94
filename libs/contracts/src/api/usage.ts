import type { Operations } from './operation.js';

export const usageApi = {} as const satisfies Operations;
