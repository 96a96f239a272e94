import type { Operations } from './operation.js';

export * from '../csv.js';

export const usageApi = {} as const satisfies Operations;
