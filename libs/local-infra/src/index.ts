export { startInfrastructure } from './infrastructure.js';
export type { Infrastructure, InfrastructureOptions, InfrastructureUrls } from './infrastructure.js';
export { DirectoryLockedError, lockDirectory } from './lock.js';
export type { DirectoryLock } from './lock.js';
export { findFreePort } from './ports.js';
export { findPostgresTool } from './programs/postgres-tools.js';
export type { PostgresTool } from './programs/postgres-tools.js';
export type { ManagedServer } from './servers/managed-server.js';
export type { RabbitmqServer } from './servers/rabbitmq.js';
