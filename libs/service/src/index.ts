export { ApiController } from './http/api-controller.js';
export * from './http/history-routes.js';
export * from './http/input.js';
export { sendProblem } from './http/problem.filter.js';
export * from './providers.js';
export * from './refusal.js';
export * from './run-services.js';
export type * from './service-definition.js';
export * from './start-services.js';
