import { buttonMatches, type Condition, originsOf, type Problem, type Tenant, typesOf } from '#contracts';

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

/** Whether every event that `later` matches is certain to match `earlier`. */
function covers(earlier: Condition = {}, later: Condition = {}): boolean {
  return (
    coversTypes(earlier, later) &&
    coversButtons(earlier, later) &&
    includesAll(originsOf(earlier), originsOf(later)) &&
    (['platform_type', 'channel', 'bot', 'command'] as const).every((key) =>
      includesAll(earlier[key], later[key]),
    ) &&
    (earlier.text === undefined || earlier.text === later.text)
  );
}

/** A warning for each route that can never run. Paths start at the tenant. */
export function hiddenRoutesOf({ routes }: Pick<Tenant, 'routes'>): Problem[] {
  return routes.flatMap(({ when }, index) => {
    const hider = routes.slice(0, index).findIndex((earlier) => covers(earlier.when, when));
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
