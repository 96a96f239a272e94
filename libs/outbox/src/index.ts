export * from './migration.js';
export * from './outbox.js';
export * from './schedule.js';
export * from './schedule-migrations.js';
