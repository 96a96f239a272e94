export * from './template-refusal.js';
