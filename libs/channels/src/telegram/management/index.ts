export * from './diagnosis.js';
export * from './inquiries.js';
export * from './webhook-health.js';
