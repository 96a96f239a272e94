const graphemes = new Intl.Segmenter('und', { granularity: 'grapheme' });

/** Best first: a paragraph, a line, a word. */
const SEPARATORS = ['\n\n', '\r\n\r\n', '\n', ' '];

/** Removes the two things that platforms and databases refuse: NUL and lone surrogates. */
export function cleanText(text: string): string {
  return text.toWellFormed().replaceAll('\0', '');
}

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

/** Digits, `#` and `*` count as emoji in Unicode, so something more is needed. */
export function isEmoji(text: string): boolean {
  return /^[\p{Emoji}\p{Emoji_Component}\p{Extended_Pictographic}]+$/u.test(text) && /\P{ASCII}/u.test(text);
}

/** The longest start of `text` that fits and ends between graphemes, or else between code points. */
function fittingLength(text: string, lengthMax: number): number {
  // Whether a grapheme ends at an index depends on nothing past the code point that starts there.
  const boundary = graphemes.segment(text.slice(0, lengthMax + 2)).containing(lengthMax)?.index ?? 0;
  if (boundary > 0) return boundary;
  return (text.codePointAt(lengthMax - 1) ?? 0) > 0xffff ? lengthMax - 1 : lengthMax;
}

function firstPieceLength(text: string, lengthMax: number): number {
  for (const separator of SEPARATORS) {
    const index = text.lastIndexOf(separator, lengthMax - separator.length);
    // An earlier cut would spend a message, and its share of a rate limit, on little text.
    if (index < lengthMax / 2) continue;
    const end = graphemes.segment(text.slice(0, lengthMax + 2)).containing(index + separator.length)?.index;
    if (end) return end;
  }
  return fittingLength(text, lengthMax);
}

/** From `start` up to `end`. */
export type Range = [start: number, end: number];

/** What a range costs of a platform's limit: its length, or more once markup is added. */
type Measure = (range: Range) => number;

function pieceEnd(text: string, [start, end]: Range, sizeMax: number, sizeOf: Measure): number {
  for (let lengthMax = sizeMax; ;) {
    const length =
      end - start <= lengthMax
        ? end - start
        : firstPieceLength(text.slice(start, start + lengthMax + 2), lengthMax);
    const size = sizeOf([start, start + length]);
    if (size <= sizeMax || length <= 2) return start + length;
    // By half at most, since the markup may all be at the far end.
    lengthMax = Math.max(2, Math.floor(length * Math.max(sizeMax / size, 0.5)));
  }
}

function cutIntoPieces(text: string, [first, end]: Range, sizeMax: number, sizeOf: Measure): Range[] {
  const pieces: Range[] = [];
  for (let start = first; start < end;) {
    const piece: Range = [start, pieceEnd(text, [start, end], sizeMax, sizeOf)];
    if (!isBlank(text.slice(...piece))) pieces.push(piece);
    start = piece[1];
  }
  return pieces;
}

/**
 * Splits well-formed text into ranges that add up to it, less any that would be blank, which no platform
 * takes. Lengths are UTF-16 units, which is never less than a platform counts. `lastSizeMax` is for a
 * platform that allows less text in the message that carries the buttons.
 */
export function splitText(
  text: string,
  sizeMax: number,
  lastSizeMax: number = sizeMax,
  sizeOf: Measure = ([start, end]) => end - start,
): Range[] {
  const parts = cutIntoPieces(text, [0, text.length], sizeMax, sizeOf);
  const last = parts.at(-1);
  if (last === undefined || lastSizeMax === sizeMax || sizeOf(last) <= lastSizeMax) return parts;
  const tail = cutIntoPieces(text, last, lastSizeMax, sizeOf).at(-1) ?? last;
  return [...parts.slice(0, -1), ...cutIntoPieces(text, [last[0], tail[0]], sizeMax, sizeOf), tail];
}

/** Ends over-long text with an ellipsis. */
export function shorten(text: string, lengthMax: number): string {
  return text.length <= lengthMax ? text : `${text.slice(0, fittingLength(text, lengthMax - 1))}…`;
}
