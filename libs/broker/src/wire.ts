import {
  faultIn,
  formatProblems,
  isOverBytes,
  LIMITS,
  MIB,
  type Parcel,
  parcelSchema,
  parseJson,
} from '#contracts';

/** An AMQP message holds one parcel on each line, so that one unreadable line spoils no other. */
export const CONTENT_TYPE = 'application/x-ndjson';

const NEWLINE = 0x0a;

const MESSAGE_LENGTH_TARGET = 512 * 1024;

/** Room for the wrappers around a payload that was itself within the limit. */
const PARCEL_DEPTH_MAX = LIMITS.nestingDepth + 8;
const PARCEL_BYTES_MAX = LIMITS.eventBytes + MIB;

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

/** Each is decoded by itself: as a slice of the whole, one job's text would keep all the others in memory. */
function linesOf(content: Buffer): string[] {
  const lines: string[] = [];
  for (let start = 0, end; start < content.length; start = end + 1) {
    end = content.indexOf(NEWLINE, start);
    if (end < 0) end = content.length;
    lines.push(content.toString('utf8', start, end));
  }
  return lines;
}

export function unpack(content: Buffer, contentType: unknown): Arrival[] {
  // Whatever else was published here is one thing, however many lines it has.
  const lines = contentType === CONTENT_TYPE ? linesOf(content) : [content.toString()];
  // Trimming drops a byte order mark, which `read` forgives but a worker parsing the stored text would not.
  const texts = lines.map((line) => line.trim()).filter((text) => text !== '');
  return (texts.length > 0 ? texts : ['']).map(read);
}
