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

function cutIntoPieces(text: string, lengthMax: number): string[] {
  const pieces: string[] = [];
  let rest = text;
  while (rest.length > lengthMax) {
    const length = firstPieceLength(rest.slice(0, lengthMax + 2), lengthMax);
    pieces.push(rest.slice(0, length));
    rest = rest.slice(length);
  }
  pieces.push(rest);
  return pieces;
}

function hasContent(text: string): boolean {
  return !isBlank(text);
}

/**
 * Splits well-formed text into parts that add up to it, less any that would be blank, which no platform
 * takes. Lengths are UTF-16 units, which is never less than a platform counts. `lastLengthMax` is for a
 * platform that allows less text in the message that carries the buttons.
 */
export function splitText(text: string, lengthMax: number, lastLengthMax: number = lengthMax): string[] {
  const parts = cutIntoPieces(text, lengthMax).filter(hasContent);
  const last = parts.at(-1);
  if (last === undefined || last.length <= lastLengthMax) return parts;
  const pieces = cutIntoPieces(last, lastLengthMax);
  const tailIndex = pieces.findLastIndex(hasContent);
  const ending = [pieces.slice(0, tailIndex).join(''), pieces[tailIndex] ?? ''];
  return [...parts.slice(0, -1), ...ending.filter(hasContent)];
}

/** Ends over-long text with an ellipsis. */
export function shorten(text: string, lengthMax: number): string {
  return text.length <= lengthMax ? text : `${text.slice(0, fittingLength(text, lengthMax - 1))}…`;
}
