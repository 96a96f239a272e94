const TEXT_TYPE_OID = 25;
const HEADER_BYTES = 20;
const LENGTH_BYTES = 4;
const NEEDS_ESCAPE = /["\\]/;

type Scalar = string | number | boolean | null | undefined;

function literalOf(value: Scalar): string {
  if (typeof value !== 'string') return String(value ?? 'NULL');
  return `"${NEEDS_ESCAPE.test(value) ? value.replace(/["\\]/g, '\\$&') : value}"`;
}

/** Turns rows into one array parameter for each key, the shape that `unnest` takes. */
export function columns<Key extends string>(
  rows: readonly Partial<Record<Key, Scalar>>[],
  ...keys: Key[]
): string[] {
  return keys.map((key) => `{${rows.map((row) => literalOf(row[key])).join(',')}}`);
}

/** A `text[]` parameter in Postgres's binary format. For JSON, escaping every quote costs more than writing it did. */
export function textArray(texts: readonly string[]): Buffer {
  // No larger than it has to be: every 64 MB of buffers sets off a full collection.
  const size = texts.reduce((sum, text) => sum + LENGTH_BYTES + Buffer.byteLength(text), HEADER_BYTES);
  const array = Buffer.allocUnsafe(size);
  let offset = 0;
  // One dimension, no nulls, the element type, the length and the first index.
  for (const field of [1, 0, TEXT_TYPE_OID, texts.length, 1]) offset = array.writeInt32BE(field, offset);
  for (const text of texts) {
    const bytes = array.write(text, offset + LENGTH_BYTES);
    offset = array.writeInt32BE(bytes, offset) + bytes;
  }
  return array;
}
