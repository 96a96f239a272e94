// Array parameters in Postgres's binary format.

const TYPE_OIDS = { text: 25, uuid: 2950 };
const HEADER_BYTES = 20;
const LENGTH_BYTES = 4;
const NULL_LENGTH = -1;
const UUID_BYTES = 16;
const UUID = /^[\da-f]{8}-?[\da-f]{4}-?[\da-f]{4}-?[\da-f]{4}-?[\da-f]{12}$/;

export type Absent = null | undefined;

export function isAbsent(value: unknown): value is Absent {
  return value === undefined || value === null;
}

/** `write` returns how many bytes an element took. */
function binaryArray(
  type: keyof typeof TYPE_OIDS,
  values: readonly (string | Absent)[],
  bytesOf: (value: string) => number,
  write: (array: Buffer, value: string, offset: number) => number,
): Buffer {
  // No larger than it has to be: every 64 MB of buffers sets off a full collection.
  let size = HEADER_BYTES;
  for (const value of values) size += LENGTH_BYTES + (isAbsent(value) ? 0 : bytesOf(value));
  const array = Buffer.allocUnsafe(size);
  let offset = 0;
  // One dimension, whether there are nulls, the element type, the length and the first index.
  for (const field of [1, Number(values.some(isAbsent)), TYPE_OIDS[type], values.length, 1])
    offset = array.writeInt32BE(field, offset);
  for (const value of values) {
    const bytes = isAbsent(value) ? 0 : write(array, value, offset + LENGTH_BYTES);
    offset = array.writeInt32BE(isAbsent(value) ? NULL_LENGTH : bytes, offset) + bytes;
  }
  return array;
}

/** A `text[]`. For JSON, escaping every quote costs more than writing it did. */
export function textArray(texts: readonly (string | Absent)[]): Buffer {
  return binaryArray(
    'text',
    texts,
    (text) => Buffer.byteLength(text),
    (array, text, offset) => array.write(text, offset),
  );
}

function hexDigitAt(text: string, index: number): number {
  const code = text.charCodeAt(index);
  return code - (code < 0x61 ? 0x30 : 0x61 - 10);
}

/** By hand, since a call to `Buffer.write` takes longer than 16 bytes do. */
function writeUuid(array: Buffer, id: string, offset: number): number {
  for (let byte = 0, index = 0; byte < UUID_BYTES; byte += 1, index += 2) {
    if (id[index] === '-') index += 1;
    array[offset + byte] = hexDigitAt(id, index) * 16 + hexDigitAt(id, index + 1);
  }
  return UUID_BYTES;
}

/**
 * A `uuid[]`, which Postgres reads in a tenth of the time that text takes. None if a value has another form: the
 * caller then sends text, for Postgres to accept or refuse.
 */
export function uuidArray(ids: readonly unknown[]): Buffer | undefined {
  return ids.every((id) => isAbsent(id) || (typeof id === 'string' && UUID.test(id)))
    ? binaryArray('uuid', ids as (string | Absent)[], () => UUID_BYTES, writeUuid)
    : undefined;
}
