export * from './migration.js';
export * from './outbox.js';
