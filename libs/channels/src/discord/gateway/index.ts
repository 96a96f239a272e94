export * from './close-codes.js';
export type { Dispatch, DispatchReception } from './dispatch.js';
export * from './gateway-info.js';
export * from './intents.js';
export * from './ready.js';
export * from './receive-dispatch.js';
