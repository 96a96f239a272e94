export * from './database-url.js';
export * from './keys.js';
export * from './own-url.js';
export * from './package-file.js';
export * from './read.js';
export * from './schema.js';
