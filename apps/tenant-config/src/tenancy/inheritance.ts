import {
  type Configuration,
  excessOf,
  formatPath,
  type Handler,
  LIMITS,
  messageProblemsOf,
  type Problem,
  type Profile,
  quote,
  SECRETS_MAX,
  suggest,
  type Tenant,
  VARS_MAX,
} from '#contracts';
import { inherit } from '#tenancy';

// What is wrong only once tenants, profiles and handlers are put together.

/** Paths lead into the resolved tenant. */
function problemsOfWhole(tenant: Tenant, profile: Profile): Problem[] {
  const whole = inherit(tenant, profile);
  const problems = messageProblemsOf(whole);
  const inherited = new Set(profile.routes.map(({ name }) => name));
  tenant.routes.forEach(({ name }, index) => {
    if (name !== undefined && inherited.has(name))
      problems.push({
        path: ['routes', index, 'name'],
        message: `the profile has a route ${quote(name)} too`,
      });
  });
  if (whole.routes.length > LIMITS.routesPerTenant)
    problems.push({
      path: ['routes'],
      message: `with the profile's, must have at most ${LIMITS.routesPerTenant} items`,
    });
  const excess = excessOf(whole.vars ?? {}, VARS_MAX);
  return excess ? [...problems, { path: ['vars'], message: `with the profile's, ${excess}` }] : problems;
}

/** Finds where each problem lies. A path into what the edit did not give would lead nowhere in its document. */
class Examination {
  private readonly stored: Set<object>;
  private readonly profiles: Map<string, Profile>;

  constructor(
    current: Configuration,
    private readonly next: Configuration,
  ) {
    this.stored = new Set([...current.tenants, ...current.profiles, ...current.handlers]);
    this.profiles = new Map(next.profiles.map((profile) => [profile.id, profile]));
  }

  ofProfile({ routes }: Profile, index: number): Problem[] {
    return routes.flatMap(({ handler }, route) => {
      const message = this.faultOfNaming(handler, this.next.handlers);
      return message ? [{ path: ['profiles', index, 'routes', route, 'handler'], message }] : [];
    });
  }

  ofTenant(tenant: Tenant, index: number): Problem[] {
    // Those that an edit leaves out are added to those that it gives.
    const excess = excessOf(tenant.secrets ?? {}, SECRETS_MAX);
    return [
      ...(excess ? [{ path: ['tenants', index, 'secrets'], message: excess }] : []),
      ...this.ofHandlersNamed(tenant, index),
      ...this.ofExtension(tenant, index),
    ];
  }

  private faultOfNaming(id: string | undefined, handlers: Handler[], suffix = ''): string | undefined {
    if (id === undefined || handlers.some((handler) => handler.id === id)) return undefined;
    const ids = handlers.map((handler) => handler.id);
    return `there is no handler ${quote(id)}${suffix}${suggest(id, ids)}`;
  }

  /** One that the tenant may not name is, to the tenant, one that does not exist. */
  private ofHandlersNamed(tenant: Tenant, index: number): Problem[] {
    if (tenant.routes.every(({ handler }) => handler === undefined)) return [];
    const open = this.next.handlers.filter(({ tenants }) => tenants?.includes(tenant.id) ?? true);
    return tenant.routes.flatMap(({ handler }, route): Problem[] => {
      const message = this.faultOfNaming(handler, open, ' that this tenant may name');
      if (!message) return [];
      if (!this.stored.has(tenant))
        return [{ path: ['tenants', index, 'routes', route, 'handler'], message }];
      const position = this.next.handlers.findIndex(({ id }) => id === handler);
      const path = position < 0 ? ['handlers'] : ['handlers', position, 'tenants'];
      return [{ path, message: `the tenant ${quote(tenant.id)} still names ${quote(handler ?? '')}` }];
    });
  }

  private ofExtension(tenant: Tenant, index: number): Problem[] {
    if (tenant.extends === undefined) return [];
    const profile = this.profiles.get(tenant.extends);
    if (profile)
      return problemsOfWhole(tenant, profile).map((problem) => this.blame(problem, tenant, index, profile));
    const hint = suggest(tenant.extends, [...this.profiles.keys()]);
    return [
      { path: ['tenants', index, 'extends'], message: `there is no profile ${quote(tenant.extends)}${hint}` },
    ];
  }

  private blame({ path, message }: Problem, tenant: Tenant, index: number, profile: Profile): Problem {
    const [key, position, ...rest] = path;
    const route = key === 'routes' && typeof position === 'number' ? position - tenant.routes.length : -1;
    const profileAt = ['profiles', this.next.profiles.indexOf(profile)];
    const forTenant = `for the tenant ${quote(tenant.id)}`;
    if (route < 0) {
      return this.stored.has(tenant)
        ? { path: profileAt, message: `${forTenant}, ${formatPath(path)}: ${message}` }
        : { path: ['tenants', index, ...path], message };
    }
    return this.stored.has(profile)
      ? { path: ['tenants', index, 'messages'], message: `for the profile's routes[${route}], ${message}` }
      : { path: [...profileAt, 'routes', route, ...rest], message: `${forTenant}, ${message}` };
  }
}

export function inheritanceProblemsIn(next: Configuration, current: Configuration): Problem[] {
  const examination = new Examination(current, next);
  return [
    ...next.profiles.flatMap((profile, index) => examination.ofProfile(profile, index)),
    ...next.tenants.flatMap((tenant, index) => examination.ofTenant(tenant, index)),
  ];
}
