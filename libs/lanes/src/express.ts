/**
 * Ends the name of a gate's second line, for the jobs that a tenant's rate must not hold back. The two take turns at
 * the gate's room and concurrency, and a service never sees the difference.
 */
export const EXPRESS = ':express';

export function isExpress(gate: string): boolean {
  return gate.endsWith(EXPRESS);
}

export function baseOf(gate: string): string {
  return isExpress(gate) ? gate.slice(0, -EXPRESS.length) : gate;
}

/** The name of the gate's other line. */
export function twinOf(gate: string): string {
  return isExpress(gate) ? baseOf(gate) : gate + EXPRESS;
}

/** `baseOf`, in SQL. */
export const baseSql = (gate: string): string =>
  `CASE WHEN ${gate} LIKE '%${EXPRESS}' THEN left(${gate}, -${EXPRESS.length}) ELSE ${gate} END`;
