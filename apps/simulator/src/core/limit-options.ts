/** `false` lifts every rate limit. An object replaces single ones, and `Infinity` lifts that one. */
export type LimitOptions<Limits> = false | Partial<Limits>;

export function resolveLimits<Name extends string>(
  defaults: Record<Name, number>,
  options: LimitOptions<Record<Name, number>> = {},
): Record<Name, number> {
  const names = Object.keys(defaults) as Name[];
  const unknown = Object.keys(options).find((name) => !(name in defaults));
  if (unknown) throw new RangeError(`There is no limit "${unknown}"; the limits are ${names.join(', ')}`);

  const limits = { ...defaults };
  for (const name of names) {
    const limit = options === false ? Infinity : (options[name] ?? defaults[name]);
    if (limit !== Infinity && !(Number.isInteger(limit) && limit >= 1)) {
      throw new RangeError(`The limit ${name} must be a whole number from 1, or Infinity, not ${limit}`);
    }
    limits[name] = limit;
  }
  return limits;
}
