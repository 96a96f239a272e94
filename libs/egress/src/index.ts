export { type AddressRange, isReachable, parseAddressRange, type Resolver } from './address-guard.js';
export * from './http-client.js';
export * from './platform-client.js';
export * from './call-span.js';
export * from './downloader.js';
