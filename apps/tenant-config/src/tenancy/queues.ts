import { type Configuration, LIMITS, type Problem, type Route } from '#contracts';

/** The names of the queues that these routes give their tenant. */
export function ownQueuesOf(routes: Route[] = []): Set<string> {
  return new Set(routes.flatMap(({ queue }) => queue?.name ?? []));
}

/** A profile's `queue: { name }` is one more queue for each of its tenants. */
export function excessOfQueuesIn({ tenants, profiles, queues }: Configuration): Problem[] {
  const inherited = new Map(profiles.map(({ id, routes }) => [id, routes]));
  let count = queues.length;
  for (const { routes, extends: profile = '' } of tenants)
    count += ownQueuesOf([...routes, ...(inherited.get(profile) ?? [])]).size;
  const message = `an installation may have at most ${LIMITS.workerQueues} queues, shared or not`;
  return count > LIMITS.workerQueues ? [{ path: [], message }] : [];
}
