import { isUtf8 } from 'node:buffer';

/** Something to tell the user about one place in a text. */
export interface Remark {
  offset: number;
  message: string;
}

export interface DecodedText {
  /** With no byte order mark, and `\n` at the end of every line. */
  text: string;
  /** Set when the encoding had to be guessed. */
  guess?: Remark;
}

const [LF, CR] = [0x0a, 0x0d];
const SNIFFED_BYTES = 512;
const SAVE_AS_UTF8 = 'save it as UTF-8';
/** Control characters other than tab and line ends. */
const BINARY = /[^\t\n\r -\u{10ffff}]/u;
/** Western text has its accents one or two at a time. Longer runs, or any UTF-8, mean another encoding. */
const NOT_WESTERN =
  /^\xef\xbb\xbf|[\x80-\xff]{4}|[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]|[\x81\x8d\x8f\x90\x9d]/;

/** Without a byte order mark, UTF-16 shows itself by the zero byte in each ASCII character. */
function detectUtf16(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const head = bytes.subarray(0, SNIFFED_BYTES);
  const zerosAt = (parity: number): number =>
    head.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.max(even, odd) <= head.length / 16) return undefined;
  return odd > even ? 'utf-16le' : 'utf-16be';
}

function decodeUtf16(bytes: Buffer, encoding: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`is neither UTF-8 nor whole UTF-16 text; ${SAVE_AS_UTF8}`);
  }
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line += 1;
  return line;
}

/** Byte by byte: replacing millions of line ends in a string takes a gigabyte. */
function withLineFeeds(bytes: Buffer): Buffer {
  if (!bytes.includes(CR)) return bytes;
  const tidied = Buffer.alloc(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at += 1) {
    const byte = bytes[at] as number;
    // Some Windows tools write CR CR LF when they convert a file twice.
    const leadsToFeed = byte === CR && bytes[bytes[at + 1] === CR ? at + 2 : at + 1] === LF;
    if (!leadsToFeed) tidied[length++] = byte === CR ? LF : byte;
  }
  return tidied.subarray(0, length);
}

function tidy(text: string): string {
  const lines = text.replace(/^\uFEFF+/, '');
  const offset = lines.search(BINARY);
  if (offset >= 0) {
    throw new Error(
      `is not plain text (line ${lineAt(lines, offset)} holds a control character); ${SAVE_AS_UTF8}`,
    );
  }
  return lines;
}

/** Where the first bytes stand that UTF-8 cannot read, which do not survive being decoded and encoded again. */
function endOfUtf8(bytes: Buffer): number {
  const again = Buffer.from(bytes.toString());
  return bytes.findIndex((byte, at) => byte !== again[at]);
}

function decodeWindows1252(bytes: Buffer): DecodedText {
  const raw = tidy(bytes.toString('latin1'));
  if (NOT_WESTERN.test(raw)) {
    const line = lineAt(raw, endOfUtf8(bytes));
    throw new Error(`line ${line} is not UTF-8, and the file's encoding is unclear; ${SAVE_AS_UTF8}`);
  }
  // Unless it streams, Node 20 decodes this encoding as Latin-1, which loses € and curly quotes.
  const text = tidy(new TextDecoder('windows-1252').decode(bytes, { stream: true }));
  const offset = text.search(/\P{ASCII}/u);
  const message = `not UTF-8, so read as Windows-1252, where this character is "${text[offset]}"; if that is wrong, ${SAVE_AS_UTF8}`;
  return { text, guess: { offset, message } };
}

export function decodeText(bytes: Buffer): DecodedText {
  const utf16 = detectUtf16(bytes);
  const lines = withLineFeeds(utf16 ? Buffer.from(decodeUtf16(bytes, utf16)) : bytes);
  return isUtf8(lines) ? { text: tidy(lines.toString()) } : decodeWindows1252(lines);
}
