export * from './arrays.js';
export * from './database.js';
export { TooSlowError, UnstorableError } from './errors.js';
export * from './migrate.js';
export * from './retention.js';
export * from './statement.js';
export * from './vacuum.js';
