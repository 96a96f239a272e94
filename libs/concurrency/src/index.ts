export * from './batcher.js';
export * from './clock.js';
export * from './end-of-turn.js';
export * from './patience.js';
export * from './pump.js';
export * from './signals.js';
export * from './soon.js';
export * from './unavailable.js';
