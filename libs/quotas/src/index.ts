export * from './quotas-feature.js';
export * from './tenant-terms.js';
