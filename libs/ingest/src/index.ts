export * from './ingest-service.js';
export * from './over-limits.js';
export { mergeReceptions, Receiver } from './receiver.js';
export { shipmentsOf } from './shipments.js';
export * from './webhooks.js';
