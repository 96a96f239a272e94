import { isDeepStrictEqual } from 'node:util';
import {
  buttonMatches,
  type Condition,
  FEATURES,
  hearsOwnEvents,
  originsOf,
  type Problem,
  type Route,
  type Tenant,
  typesOf,
} from '#contracts';

function includesAll(wide: readonly string[] | undefined, narrow: readonly string[] | undefined): boolean {
  return wide === undefined || (narrow?.every((value) => wide.includes(value)) ?? false);
}

function coversTypes(earlier: Condition, later: Condition): boolean {
  const [wide, narrow] = [typesOf(earlier), typesOf(later)];
  if (wide || earlier.platform_type) return includesAll(wide, narrow);
  // Statuses pass a route that does not ask for them.
  return narrow ? !narrow.includes('status') : later.platform_type === undefined;
}

function coversButtons({ button: wide }: Condition, { button: narrow }: Condition): boolean {
  return (
    wide === undefined ||
    (narrow?.every((value) => wide.some((pattern) => buttonMatches(pattern, value))) ?? false)
  );
}

function coversFeatures(earlier: Record<string, unknown>, later: Record<string, unknown>): boolean {
  return Object.keys(FEATURES.conditions).every(
    (key) => earlier[key] === undefined || isDeepStrictEqual(earlier[key], later[key]),
  );
}

/** Whether every event that `later` matches is certain to match `earlier`. */
function covers(earlier: Condition = {}, later: Condition = {}): boolean {
  return (
    coversTypes(earlier, later) &&
    coversButtons(earlier, later) &&
    coversFeatures(earlier, later) &&
    includesAll(originsOf(earlier), originsOf(later)) &&
    (['platform_type', 'channel', 'bot', 'command'] as const).every((key) =>
      includesAll(earlier[key], later[key]),
    ) &&
    (earlier.text === undefined || earlier.text === later.text)
  );
}

/** Whether `earlier` runs at all the times that `later` does: during a ticket, and outside one. */
function coversTickets({ during_ticket: wide }: Route, { during_ticket: narrow }: Route): boolean {
  return wide === true || (wide || false) === (narrow || false);
}

/** These rules pass on a topic that they do not offer, and `subscribe` a refund. */
function passesSomeOn({ subscribe, unsubscribe }: Route, { when = {} }: Route): boolean {
  const mayBeRefund = typesOf(when)?.includes('payment') ?? true;
  return (subscribe?.among ?? unsubscribe?.among) !== undefined || (subscribe !== undefined && mayBeRefund);
}

function hides(earlier: Route, later: Route): boolean {
  const asksForOwnEvents = later.when?.type?.some((type) => type === 'subscription' || type === 'ticket');
  return (
    covers(earlier.when, later.when) &&
    coversTickets(earlier, later) &&
    !passesSomeOn(earlier, later) &&
    (!asksForOwnEvents || hearsOwnEvents(earlier))
  );
}

/** Whether none of `later` can run behind `earlier`. */
export function hideAll(earlier: Route[], later: Route[]): boolean {
  return later.every((route, index) =>
    [...earlier, ...later.slice(0, index)].some((first) => hides(first, route)),
  );
}

/** A warning for each route that can never run. Paths start at the tenant. */
export function hiddenRoutesOf({ routes }: Pick<Tenant, 'routes'>): Problem[] {
  return routes.flatMap((route, index) => {
    const hider = routes.slice(0, index).findIndex((earlier) => hides(earlier, route));
    return hider < 0
      ? []
      : [
          {
            path: ['routes', index],
            message: `never runs: routes[${hider}] comes first and matches all that it would`,
          },
        ];
  });
}
