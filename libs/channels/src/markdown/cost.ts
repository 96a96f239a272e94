/** Line breaks and markers in the whole text. */
const MARKS_MAX = 2000;
/** An escape or a character reference costs the parser less than a marker. */
const ESCAPES_PER_MARK = 2;
/** From each marker, the parser may search all of its paragraph. */
const SEARCHED_LENGTH_MAX = 4_000_000;
/** Quotes and lists nest by marker and by indent, so their depth shows in how far along a line one opens. */
const CONTAINER_COLUMNS_MAX = 48;

const ESCAPE = /\\[^\n]|&/g;
const INLINE_MARKER = /[*_~`[\]<]/g;
const CONTAINER = /[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])/gy;

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

/** The parser's time grows with the square of the markup, and nothing else runs meanwhile. */
export function isTooCostly(source: string): boolean {
  let marks = count(source, ESCAPE) / ESCAPES_PER_MARK;
  for (const line of source.split('\n')) {
    const containers = line.match(CONTAINER) ?? [];
    const columns = containers.join('').replaceAll('\t', '    ').length;
    marks += 1 + containers.length;
    if (columns > CONTAINER_COLUMNS_MAX || marks > MARKS_MAX) return true;
  }
  let searchedLength = 0;
  for (const paragraph of source.split(/\n[ \t]*\n/)) {
    const markers = count(paragraph.replace(ESCAPE, ''), INLINE_MARKER);
    marks += markers;
    searchedLength += markers * paragraph.length;
  }
  return marks > MARKS_MAX || searchedLength > SEARCHED_LENGTH_MAX;
}
