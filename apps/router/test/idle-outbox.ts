import { randomUUID } from 'node:crypto';

/** For a repository that writes its shipments itself, in a test that relays none. */
export const idleOutbox = {
  rowOf: () => ({ shard: 0, exchange: 'relevo.events', lane: randomUUID(), tenantId: 'acme', parcel: '{}' }),
  wake() {},
} as never;
