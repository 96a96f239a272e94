export * from './link.js';
export * from './media-links.js';
