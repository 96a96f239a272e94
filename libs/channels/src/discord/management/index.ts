export * from './commands.js';
export * from './diagnosis.js';
export * from './inquiries.js';
