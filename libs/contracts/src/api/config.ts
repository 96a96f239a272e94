import type { Operations } from './operation.js';

export const configApi = {} as const satisfies Operations;
