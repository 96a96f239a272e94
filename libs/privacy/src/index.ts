export * from './holding.js';
export * from './lane-holdings.js';
export * from './payloads.js';
export * from './protocol.js';
export * from './providers.js';
export * from './quota-holdings.js';
export type { Expiry } from './tenant-retention.js';
