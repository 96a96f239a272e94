export const CSV_TYPE = 'text/csv; charset=utf-8';

/** A string is text, whatever it looks like. `date` is a day or a time that a spreadsheet should read as one. */
export type CsvCell = string | number | boolean | null | undefined | { date: string };

const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}';

/** Some spreadsheets skip spaces first, or take the full-width signs too. */
const STARTS_A_FORMULA = /^(?:[\t\r\n]|[\s\p{Cc}]*[=+\-@＝＋－＠])/u;
const TRUTH_OR_ERROR = /^\s*(?:true|false|#[\w/]+[!?]?)\s*$/i;
const WORDS_IN_VALUES = new RegExp(`${MONTH}|[ap]m|(?<=[\\d.])[etz]`, 'gi');
const FIGURES = /^[\d\s.,:/()%+\-\p{Sc}]*$/u;
const NEEDS_QUOTES = /[",;\t\r\n]|^\s|\s$/;

/** As `007`, `1e5`, `3-4` and `mar1` would be. */
function isReadAsValue(text: string): boolean {
  return TRUTH_OR_ERROR.test(text) || (/\d/.test(text) && FIGURES.test(text.replace(WORDS_IN_VALUES, '')));
}

/** A text that begins with an apostrophe gets another, so that dropping the first always gives the text back. */
function asText(text: string): string {
  return text.startsWith("'") || STARTS_A_FORMULA.test(text) || isReadAsValue(text) ? `'${text}` : text;
}

function fieldOf(cell: CsvCell): string {
  if (cell === null || cell === undefined) return '';
  const field = typeof cell === 'string' ? asText(cell) : String(typeof cell === 'object' ? cell.date : cell);
  return NEEDS_QUOTES.test(field) ? `"${field.replaceAll('"', '""')}"` : field;
}

/** RFC 4180, for spreadsheets: text that one would run or convert gets an apostrophe in front. */
export function toCsv(header: readonly string[], rows: readonly (readonly CsvCell[])[]): string {
  const csv = [header, ...rows].map((row) => `${row.map(fieldOf).join(',')}\r\n`).join('');
  // Excel reads UTF-8 only after a byte order mark. Scripts trip over one, so plain ASCII goes without.
  return /\P{ASCII}/u.test(csv) ? `\uFEFF${csv}` : csv;
}
