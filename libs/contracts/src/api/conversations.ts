import type { Operations } from './operation.js';

export const conversationsApi = {} as const satisfies Operations;
