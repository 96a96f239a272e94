import {
  type Bot,
  type Configuration,
  type Handler,
  isRecord,
  languagesOf,
  type Profile,
  type Route,
  type Tenant,
} from '#contracts';

/** `over` laid on `base`, key by key down to `depth` levels. Below that, a value replaces the other whole. */
function layer<Value>(base: Value, over: Value, depth: number): Value {
  if (depth === 0 || !isRecord(base) || !isRecord(over)) return over ?? base;
  const [under, above] = [new Map(Object.entries(base)), new Map(Object.entries(over))];
  const keys = [...new Set([...under.keys(), ...above.keys()])];
  return Object.fromEntries(
    keys.map((key) => [key, layer(under.get(key), above.get(key), depth - 1)]),
  ) as Value;
}

/** The tenant with what it takes from its profile. Its own routes come first, and so keep their positions. */
export function inherit(tenant: Tenant, profile: Profile | undefined): Tenant {
  if (!profile) return tenant;
  const written = layer(profile.messages, tenant.messages, 2);
  const languages = languagesOf({ languages: tenant.languages ?? profile.languages, messages: written });
  // A tenant need not offer every language that its profile speaks.
  const messages = Object.entries(written).filter(
    ([language]) => languages.includes(language) || Object.hasOwn(tenant.messages, language),
  );
  return {
    ...layer<Profile>(profile, tenant, 1),
    languages,
    messages: Object.fromEntries(messages),
    routes: [...tenant.routes, ...profile.routes],
    limits: layer(profile.limits, tenant.limits, 2),
    retention: layer(profile.retention, tenant.retention, 1),
    vars: layer(profile.vars, tenant.vars, 1),
  };
}

function withEndpoint(route: Route, handlers: ReadonlyMap<string, Handler>, isProfiles: boolean): Route {
  const endpoint = route.handler === undefined ? isProfiles && route.http : handlers.get(route.handler);
  return endpoint ? { ...route, http: { ...endpoint, isOperators: true } } : route;
}

/** Each tenant as the services follow it: with its profile filled in, and each named handler as an `http` action. */
export function resolveTenants({ tenants, profiles, handlers }: Configuration): Tenant[] {
  const handlersById = new Map(handlers.map((handler) => [handler.id, handler]));
  const withEndpoints = <Owner extends Profile>(owner: Owner, isProfile: boolean): Owner => ({
    ...owner,
    routes: owner.routes.map((route) => withEndpoint(route, handlersById, isProfile)),
  });
  // Once, so that its tenants share the routes, and what is compiled from them.
  const profilesById = new Map(profiles.map((profile) => [profile.id, withEndpoints(profile, true)]));
  return tenants.map((tenant) => {
    const whole = inherit(withEndpoints(tenant, false), profilesById.get(tenant.extends ?? ''));
    const inheritedCrm = tenant.crm ? undefined : whole.crm;
    return { ...whole, ...(inheritedCrm && { crm: { ...inheritedCrm, isOperators: true } }) };
  });
}

/** Each bot as the services follow it: a business account can be shared through bots that know nothing of each other. */
export function resolveBots({ bots }: Configuration): Bot[] {
  const tenantsByAccount = new Map<string, Set<string>>();
  for (const bot of bots) {
    if (bot.channel !== 'whatsapp') continue;
    for (const { business_account_id: id, tenant = bot.tenant } of bot.numbers)
      if (id !== undefined)
        tenantsByAccount.set(id, (tenantsByAccount.get(id) ?? new Set<string>()).add(tenant));
  }
  return bots.map((bot) => {
    if (bot.channel !== 'whatsapp') return bot;
    const ids = new Set(bot.numbers.map(({ business_account_id = '' }) => business_account_id));
    return { ...bot, sharedAccountIds: [...ids].filter((id) => (tenantsByAccount.get(id)?.size ?? 0) > 1) };
  });
}
