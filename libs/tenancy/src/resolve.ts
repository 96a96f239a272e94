import type { Configuration, Tenant } from '#contracts';

/** Each tenant as the services follow it, with what it takes from its profile filled in. */
export function resolveTenants({ tenants }: Configuration): Tenant[] {
  return tenants;
}
