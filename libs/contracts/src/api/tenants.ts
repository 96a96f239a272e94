import type { Operations } from './operation.js';

export const tenantsApi = {} as const satisfies Operations;
