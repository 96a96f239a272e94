import type { Operations } from './operation.js';

export const deadLettersApi = {} as const satisfies Operations;
