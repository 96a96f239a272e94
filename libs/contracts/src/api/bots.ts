import type { Operations } from './operation.js';

export const botsApi = {} as const satisfies Operations;
