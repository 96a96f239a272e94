export * from './ingest-service.js';
export { Receiver } from './receiver.js';
export { shipmentsOf } from './shipments.js';
export * from './webhooks.js';
