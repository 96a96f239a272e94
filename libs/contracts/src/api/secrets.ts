import type { Operations } from './operation.js';

export const secretsApi = {} as const satisfies Operations;
