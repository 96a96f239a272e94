import type { Operations } from './operation.js';

export const callsApi = {} as const satisfies Operations;
