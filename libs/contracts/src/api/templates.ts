import type { Operations } from './operation.js';

export const templatesApi = {} as const satisfies Operations;
