export { RateLimiter } from './rate-limiter.js';
export type * from './rules.js';
