import {
  type Configuration,
  NO_CONFIGURATION,
  type Problem,
  PROBLEMS_MAX,
  quote,
  suggest,
  type Tenant,
} from '#contracts';
import { botsOpenTo, tenantsOfBot } from '#tenancy';
import { clashesBetween } from './claims.js';
import { hiddenRoutesOf, hideAll } from './hidden-routes.js';
import { inheritanceProblemsIn } from './inheritance.js';
import { excessOfQueuesIn } from './queues.js';
import { supportChatProblemsIn, supportChatProblemsOf } from './support-chats.js';

function unknownTenantsIn({ tenants, bots }: Configuration): Problem[] {
  const ids = new Set(tenants.map(({ id }) => id));
  const unknown = bots.flatMap((bot, index) =>
    tenantsOfBot(bot).flatMap((named) => (ids.has(named.tenantId) ? [] : [{ ...named, index }])),
  );
  // Each suggestion is a search of all tenants.
  return unknown.slice(0, PROBLEMS_MAX).map(({ tenantId, path, index }) => ({
    path: ['bots', index, ...path],
    message: `there is no tenant ${quote(tenantId)}${suggest(tenantId, [...ids])}`,
  }));
}

/** A route that names a bot which the tenant does not have is probably misspelt, but the bot may be added later. */
function unknownBotsOf({ id: tenantId, routes }: Tenant, { bots }: Configuration): Problem[] {
  if (routes.every(({ when }) => !when?.bot)) return [];
  // Its own only, so that neither a warning nor the lack of one tells of another's.
  const ids = botsOpenTo(tenantId, bots).map(({ id }) => id);
  return routes.flatMap(({ when }, route) =>
    (when?.bot ?? [])
      .filter((id) => !ids.includes(id))
      .map((id) => ({
        path: ['routes', route, 'when', 'bot'],
        message: `there is no bot ${quote(id)} for this tenant${suggest(id, ids)}`,
      })),
  );
}

/** A tenant that overrides one of its profile's routes means to. One that hides them all may not. */
function hiddenProfileOf(tenant: Tenant, { profiles }: Configuration): Problem[] {
  const profile = profiles.find(({ id }) => id === tenant.extends);
  if (!profile?.routes.length || tenant.routes.length === 0) return [];
  return hideAll(tenant.routes, profile.routes)
    ? [{ path: ['routes'], message: "come before the profile's routes, and leave nothing for them to match" }]
    : [];
}

function within(list: string, index: number, problems: Problem[]): Problem[] {
  return problems.map(({ path, message }) => ({ path: [list, index, ...path], message }));
}

/**
 * Why a configuration cannot be stored, though each of its items is valid by itself. These name other tenants
 * and their bots, so `refuseOverreach` comes first: it lets no edit by a key get as far as that.
 */
export function problemsIn(next: Configuration, current = NO_CONFIGURATION): Problem[] {
  const clashes = clashesBetween(current, next).map(({ path, noun, holder }) => ({
    path,
    message: `the bot ${quote(holder.id)} has that ${noun} already`,
  }));
  return [
    ...unknownTenantsIn(next),
    ...clashes,
    ...inheritanceProblemsIn(next, current),
    ...excessOfQueuesIn(next),
    ...supportChatProblemsIn(next, current),
    // One mistake in a profile is a problem for each of its tenants.
  ].slice(0, PROBLEMS_MAX);
}

/** What is probably a mistake in the items that were given. */
export function warningsOn(given: Configuration, next: Configuration): Problem[] {
  const tenantIds = new Set(next.tenants.map(({ id }) => id));
  return [
    ...given.tenants.flatMap((tenant, index) =>
      within('tenants', index, [
        ...hiddenRoutesOf(tenant),
        ...hiddenProfileOf(tenant, next),
        ...unknownBotsOf(tenant, next),
        ...supportChatProblemsOf(tenant, next),
      ]),
    ),
    ...given.profiles.flatMap((profile, index) => within('profiles', index, hiddenRoutesOf(profile))),
    ...(['handlers', 'queues'] as const).flatMap((list) =>
      given[list].flatMap(({ tenants = [] }, index) =>
        tenants
          .filter((id) => !tenantIds.has(id))
          .map((id) => ({ path: [list, index, 'tenants'], message: `there is no tenant ${quote(id)}` })),
      ),
    ),
  ];
}
