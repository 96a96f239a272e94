export * from './batcher.js';
export * from './pump.js';
export * from './unavailable.js';
