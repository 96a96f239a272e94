import { type Configuration, type Problem, quote, suggest } from '#contracts';
import { tenantsOfBot } from '#tenancy';
import { hiddenRoutesOf } from './hidden-routes.js';

function unknownTenantsIn({ tenants, bots }: Configuration): Problem[] {
  const ids = new Set(tenants.map(({ id }) => id));
  return bots.flatMap((bot, index) =>
    tenantsOfBot(bot)
      .filter(({ tenantId }) => !ids.has(tenantId))
      .map(({ tenantId, path }) => ({
        path: ['bots', index, ...path],
        message: `there is no tenant ${quote(tenantId)}${suggest(tenantId, [...ids])}`,
      })),
  );
}

/** A route that names a bot which does not exist is probably misspelt, but the bot may be added later. */
function unknownBotsIn(given: Configuration, next: Configuration): Problem[] {
  const ids = new Set(next.bots.map(({ id }) => id));
  return given.tenants.flatMap(({ routes }, tenant) =>
    routes.flatMap(({ when }, route) =>
      (when?.bot ?? [])
        .filter((id) => !ids.has(id))
        .map((id) => ({
          path: ['tenants', tenant, 'routes', route, 'when', 'bot'],
          message: `there is no bot ${quote(id)}${suggest(id, [...ids])}`,
        })),
    ),
  );
}

/** Why a configuration cannot be stored, though each of its items is valid by itself. */
export function problemsIn(next: Configuration): Problem[] {
  return unknownTenantsIn(next);
}

/** What is probably a mistake in the items that were given. */
export function warningsOn(given: Configuration, next: Configuration): Problem[] {
  const hidden = given.tenants.flatMap((tenant, index) =>
    hiddenRoutesOf(tenant).map(({ path, message }) => ({ path: ['tenants', index, ...path], message })),
  );
  return [...hidden, ...unknownBotsIn(given, next)];
}
