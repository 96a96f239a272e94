import { type Absent, isAbsent, textArray, uuidArray } from './binary-arrays.js';

const NEEDS_ESCAPE = /["\\]/;

export type Scalar = string | number | boolean | Absent;

function needsEscape(value: Scalar): boolean {
  return typeof value === 'string' && NEEDS_ESCAPE.test(value);
}

function isPlain(value: Scalar): boolean {
  return !isAbsent(value) && !needsEscape(value);
}

function literalOf(value: Scalar): string {
  if (typeof value !== 'string') return String(value ?? 'NULL');
  return `"${needsEscape(value) ? value.replace(/["\\]/g, '\\$&') : value}"`;
}

function literalArray(values: readonly Scalar[]): string {
  return `{${values.map(literalOf).join(',')}}`;
}

/** Turns rows into one array parameter for each key, the shape that `unnest` takes. */
export function columns<Key extends string>(
  rows: readonly Partial<Record<Key, Scalar>>[],
  ...keys: Key[]
): string[] {
  return keys.map((key) => literalArray(rows.map((row) => row[key])));
}

/**
 * The cheapest parameter for a column of this type. One of nulls alone is empty, which a subscript or an `unnest`
 * beside others reads as nulls. So the statement must count its rows by a column that is never null.
 */
export function arrayOf(type: string, values: readonly Scalar[]): Buffer | string {
  if (values.every(isAbsent)) return '{}';
  if (type === 'uuid') return uuidArray(values) ?? literalArray(values);
  // One join takes a third as long as a literal for each.
  if (values.every(isPlain)) return `{"${values.join('","')}"}`;
  return type === 'text' ? textArray(values.map((value) => value?.toString())) : literalArray(values);
}

/** Like `columns`, but cheaper, for hot statements. Each type must be the one that the statement gives its parameter. */
export function typedColumns<Key extends string>(
  rows: readonly Partial<Record<NoInfer<Key>, Scalar>>[],
  types: Record<Key, string>,
): (Buffer | string)[] {
  return Object.entries<string>(types).map(([key, type]) =>
    arrayOf(
      type,
      rows.map((row) => row[key as Key]),
    ),
  );
}
