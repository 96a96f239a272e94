import {
  type Configuration,
  excessOf,
  formatPath,
  LIMITS,
  featureProblemsOf,
  messageProblemsOf,
  type Problem,
  type Profile,
  quote,
  type Route,
  SECRETS_MAX,
  suggest,
  type Tenant,
  VARS_MAX,
} from '#contracts';
import { inherit } from '#tenancy';

// What is wrong only once tenants, profiles, handlers and queues are put together.

/** A way for a route to name something of the operator's. */
interface Naming {
  list: 'handlers' | 'queues';
  noun: string;
  /** From the route. */
  path: string[];
  idIn(route: Route): string | undefined;
}

const NAMINGS: Naming[] = [
  { list: 'handlers', noun: 'handler', path: ['handler'], idIn: ({ handler }) => handler },
  { list: 'queues', noun: 'shared queue', path: ['queue', 'shared'], idIn: ({ queue }) => queue?.shared },
];

function faultOfNaming(
  noun: string,
  id: string | undefined,
  items: { id: string }[],
  suffix = '',
): string | undefined {
  if (id === undefined || items.some((item) => item.id === id)) return undefined;
  const ids = items.map((item) => item.id);
  return `there is no ${noun} ${quote(id)}${suffix}${suggest(id, ids)}`;
}

/** Paths lead into the resolved tenant. */
function problemsOfWhole(tenant: Tenant, profile: Profile): Problem[] {
  const whole = inherit(tenant, profile);
  const problems = [...messageProblemsOf(whole), ...featureProblemsOf(whole)];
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
    return NAMINGS.flatMap((naming) =>
      routes.flatMap((route, at) => {
        const message = faultOfNaming(naming.noun, naming.idIn(route), this.next[naming.list]);
        return message ? [{ path: ['profiles', index, 'routes', at, ...naming.path], message }] : [];
      }),
    );
  }

  ofTenant(tenant: Tenant, index: number): Problem[] {
    // Those that an edit leaves out are added to those that it gives.
    const excess = excessOf(tenant.secrets ?? {}, SECRETS_MAX);
    return [
      ...(excess ? [{ path: ['tenants', index, 'secrets'], message: excess }] : []),
      ...NAMINGS.flatMap((naming) => this.ofNamed(naming, tenant, index)),
      ...this.ofExtension(tenant, index),
    ];
  }

  /** One that the tenant may not name is, to the tenant, one that does not exist. */
  private ofNamed(naming: Naming, tenant: Tenant, index: number): Problem[] {
    const { list, noun } = naming;
    const named = tenant.routes.map((route) => naming.idIn(route));
    if (named.every((id) => id === undefined)) return [];
    const open = this.next[list].filter(({ tenants }) => tenants?.includes(tenant.id) ?? true);
    return named.flatMap((id, route): Problem[] => {
      const message = faultOfNaming(noun, id, open, ' that this tenant may name');
      if (!message) return [];
      if (!this.stored.has(tenant))
        return [{ path: ['tenants', index, 'routes', route, ...naming.path], message }];
      const position = this.next[list].findIndex((item) => item.id === id);
      const path = position < 0 ? [list] : [list, position, 'tenants'];
      return [{ path, message: `the tenant ${quote(tenant.id)} still names ${quote(id ?? '')}` }];
    });
  }

  private ofExtension(tenant: Tenant, index: number): Problem[] {
    if (tenant.extends === undefined) return [];
    const profile = this.profiles.get(tenant.extends);
    // They fitted when the later of the two was stored.
    if (profile && this.stored.has(profile) && this.stored.has(tenant)) return [];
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
