import type { Operations } from './operation.js';

export const privacyApi = {} as const satisfies Operations;
