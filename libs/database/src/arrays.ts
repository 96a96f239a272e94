const TEXT_TYPE_OID = 25;
const HEADER_BYTES = 20;
const LENGTH_BYTES = 4;
const NULL_LENGTH = -1;
const NEEDS_ESCAPE = /["\\]/;

type Absent = null | undefined;
export type Scalar = string | number | boolean | Absent;

function isAbsent(value: Scalar): value is Absent {
  return value === undefined || value === null;
}

function needsEscape(value: Scalar): boolean {
  return typeof value === 'string' && NEEDS_ESCAPE.test(value);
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

/** A `text[]` parameter in Postgres's binary format. For JSON, escaping every quote costs more than writing it did. */
export function textArray(texts: readonly (string | Absent)[]): Buffer {
  // No larger than it has to be: every 64 MB of buffers sets off a full collection.
  const size = texts.reduce((sum, text) => sum + LENGTH_BYTES + Buffer.byteLength(text ?? ''), HEADER_BYTES);
  const array = Buffer.allocUnsafe(size);
  let offset = 0;
  // One dimension, whether there are nulls, the element type, the length and the first index.
  for (const field of [1, Number(texts.some(isAbsent)), TEXT_TYPE_OID, texts.length, 1])
    offset = array.writeInt32BE(field, offset);
  for (const text of texts) {
    const bytes = array.write(text ?? '', offset + LENGTH_BYTES);
    offset = array.writeInt32BE(isAbsent(text) ? NULL_LENGTH : bytes, offset) + bytes;
  }
  return array;
}

/** The cheapest parameter for a column of this type. One of nulls alone is empty, for `unnest` to pad beside others. */
export function arrayOf(type: string, values: readonly Scalar[]): Buffer | string {
  if (values.every(isAbsent)) return '{}';
  return type === 'text' && values.some(needsEscape)
    ? textArray(values.map((value) => value?.toString()))
    : literalArray(values);
}
