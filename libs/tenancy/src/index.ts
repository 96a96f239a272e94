export * from './last-good-copy.js';
export * from './live-config.js';
export * from './resolve.js';
export * from './roll-call.js';
export * from './sealed.js';
export * from './secret-fields.js';
export * from './snapshot.js';
export * from './tenants-of-bot.js';
