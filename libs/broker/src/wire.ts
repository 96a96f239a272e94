import {
  faultIn,
  formatProblems,
  isOverBytes,
  LIMITS,
  type Parcel,
  parcelSchema,
  parseJson,
} from '#contracts';

/** An AMQP message holds one parcel on each line, so that one unreadable line spoils no other. */
export const CONTENT_TYPE = 'application/x-ndjson';

const MESSAGE_LENGTH_TARGET = 512 * 1024;

/** Room for the wrappers around a payload that was itself within the limit. */
const PARCEL_DEPTH_MAX = LIMITS.nestingDepth + 8;
const PARCEL_BYTES_MAX = LIMITS.eventBytes + 1024 * 1024;

/** One line of a message. `text` is kept so that the parcel can be stored without writing it out again. */
export type Arrival = { text: string; parcel: Parcel } | { text: string; parcel?: undefined; fault: string };

/** Packs parcels, already JSON, into as few messages as keep each one small. */
export function pack(parcels: readonly string[]): Buffer[] {
  const messages: string[] = [];
  let open = '';
  for (const parcel of parcels) {
    if (open && open.length + parcel.length > MESSAGE_LENGTH_TARGET) {
      messages.push(open);
      open = '';
    }
    open += `${parcel}\n`;
  }
  return [...messages, open].map((message) => Buffer.from(message));
}

function read(text: string): Arrival {
  // Its dead letter would be too large for the broker, and would block an outbox for ever.
  if (isOverBytes(text, PARCEL_BYTES_MAX)) return { text, fault: `it is over ${PARCEL_BYTES_MAX} bytes` };
  const json = parseJson(text, PARCEL_DEPTH_MAX);
  if (!json.ok) return { text, fault: formatProblems(json.problems) };
  const fault = faultIn(parcelSchema, json.value);
  return fault === undefined ? { text, parcel: json.value as Parcel } : { text, fault };
}

export function unpack(content: Buffer, contentType: unknown): Arrival[] {
  const text = content.toString().trim();
  // Whatever else was published here is one thing, however many lines it has.
  const lines = contentType === CONTENT_TYPE ? text.split('\n') : [text];
  // Trimming drops a byte order mark, which `read` forgives but a worker parsing the stored text would not.
  return lines.map((line) => read(line.trim()));
}
