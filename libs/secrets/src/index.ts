export * from './ciphertext.js';
export * from './errors.js';
export * from './keyring.js';
export * from './providers/from-settings.js';
export * from './providers/local.js';
export * from './redact.js';
export * from './unlocked.js';
export type * from './providers/master-key.js';
