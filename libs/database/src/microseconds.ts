/** SQL for a time in microseconds, and for the way back. */
export const microsOf = (time: string): string => `(extract(epoch FROM ${time}) * 1000000)::bigint`;
export const timeOfMicros = (micros: string): string =>
  `(timestamptz 'epoch' + ${micros}::bigint * interval '1 microsecond')`;

/** For a cursor that may be null. Not by `coalesce`, with which row-level security lets no condition use an index. */
export const timeOrInfinity = (micros: string): string =>
  `CASE WHEN ${micros}::bigint IS NULL THEN 'infinity' ELSE ${timeOfMicros(micros)} END`;

export function isoOfMicros(micros: number | string): string {
  return new Date(Math.floor(Number(micros) / 1000)).toISOString();
}
