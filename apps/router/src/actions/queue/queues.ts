import type { QueueAction, SharedQueue, Tenant } from '#contracts';
import type { CommonGate } from '../action.js';

const DEFAULT_CONCURRENCY = 64;

/** A gate, and the RabbitMQ queue behind it. */
export interface WorkerQueue extends CommonGate {
  address: string;
  /** A shared queue's. Each route has its own for a tenant's queue. */
  timeoutMs?: number;
}

function sharedQueueOf({ id, concurrency = DEFAULT_CONCURRENCY, timeout_ms }: SharedQueue): WorkerQueue {
  return {
    name: `queue ${id}`,
    address: `relevo.shared.${id}`,
    concurrency,
    timeoutMs: timeout_ms,
    isShared: true,
  };
}

/** Ids and names may have dots but no colon, so no tenant can spell another's address. */
function ownQueueOf({ id, routes }: Tenant, name: string): WorkerQueue {
  const limits = routes.flatMap(({ queue, concurrency }) =>
    queue?.name === name ? (concurrency ?? []) : [],
  );
  return {
    name: `queue ${id}/${name}`,
    address: `relevo.tenant.${id}:${name}`,
    concurrency: limits.length > 0 ? Math.min(...limits) : DEFAULT_CONCURRENCY,
    isShared: false,
  };
}

export function queueFor(
  { name, shared: id = '' }: QueueAction,
  tenant: Tenant,
  shared: readonly SharedQueue[],
): WorkerQueue {
  if (name !== undefined) return ownQueueOf(tenant, name);
  return sharedQueueOf(shared.find((queue) => queue.id === id) ?? { id });
}

/** Every queue of a configuration. One that several routes name is listed for each. */
export function queuesOf(tenants: Tenant[], shared: readonly SharedQueue[]): WorkerQueue[] {
  const own = tenants.flatMap((tenant) =>
    tenant.routes.flatMap(({ queue }) => (queue?.name === undefined ? [] : ownQueueOf(tenant, queue.name))),
  );
  return [...shared.map(sharedQueueOf), ...own];
}
