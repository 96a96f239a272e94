import { type Document, type ErrorCode, visit, type YAMLError } from 'yaml';
import type { Finding } from './findings.js';

// The parser's own messages can quote the file, secrets included, so none of them is passed on.

export const QUOTE_TEMPLATE = 'text with {{…}} in it must be in quotes, as in text: "{{text}}"';
export const NO_BREAK_SPACE =
  'this line has a no-break space, as text copied from a web page may; retype its spaces';
export const NO_TAGS = 'YAML tags are not supported; text that starts with ! must be in quotes';
export const JSON_COMMENT = 'comments start with #, not with // or /*';

const UNCLOSED_QUOTE = /^Missing closing .quote/;
const MISALIGNED = 'check the indentation here, and that each key is followed by a colon and a space';
const UNEXPECTED = 'this is not valid YAML or JSON; check the indentation, brackets and quotes up to here';

const BY_CODE: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'YAML is indented with spaces, and this line has a tab',
  BAD_INDENT: MISALIGNED,
  MULTILINE_IMPLICIT_KEY: MISALIGNED,
  BLOCK_AS_IMPLICIT_KEY:
    'a value that holds ": " must be in quotes; if this one does not, the next line is indented too far',
  BLOCK_IN_FLOW: 'a comma is missing near here, or a value that holds ": " needs quotes',
  BAD_DQ_ESCAPE: 'in double quotes a backslash starts an escape; double it, or use single quotes',
  BAD_SCALAR_START: 'a value that starts with this character must be in quotes',
  KEY_OVER_1024_CHARS: 'this key is longer than 1024 characters',
};

const BY_WORDING: [RegExp, string][] = [
  [UNCLOSED_QUOTE, 'this quote is not closed'],
  [/^Flow map .*end with a \}/, 'a "{" is not closed by here, or this line is indented too little'],
  [/^Flow sequence .*end with a \]/, 'a "[" is not closed by here, or this line is indented too little'],
  [/^Missing ,/, 'a comma or a colon is missing before this, or the value needs quotes'],
  [/^Unexpected ,/, 'there is a comma too many'],
  [/^(Implicit map keys need|Sequence item without)/, MISALIGNED],
];

function explain({ code, message }: YAMLError, line: string): string {
  if (line.startsWith('```')) return 'this is a Markdown code fence; remove the lines with ```';
  const unquoted = line.replace(/"(?:[^"\\]|\\.)*"|'[^']*'/g, '""');
  if (code !== 'TAB_AS_INDENT' && !/["']/.test(unquoted.replaceAll('""', ''))) {
    if (/^ *\u00a0|[:-]\u00a0/.test(unquoted)) return NO_BREAK_SPACE;
    if (/(^|\s)\/[/*]/.test(unquoted)) return JSON_COMMENT;
    if (unquoted.includes('{{')) return QUOTE_TEMPLATE;
    if (unquoted.includes('${')) return 'put the value with ${…} in quotes';
  }
  return BY_WORDING.find(([wording]) => wording.test(message))?.[1] ?? BY_CODE[code] ?? UNEXPECTED;
}

function lineAround(text: string, offset: number): string {
  const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  const end = text.indexOf('\n', offset);
  // Only hints depend on the line, so the one line of a minified file need not be read whole.
  return text.slice(start, end < 0 ? undefined : end).slice(0, 1000);
}

/** The parser reports an unclosed quote where it gave up, which may be the end of the file. */
function offsetOf({ message, pos: [reported] }: YAMLError, document: Document.Parsed): number {
  let offset = reported;
  if (UNCLOSED_QUOTE.test(message)) {
    visit(document, {
      Scalar(_, { type, range }) {
        if (type?.startsWith('QUOTE') && range?.[1] === reported) offset = range[0];
      },
    });
  }
  return offset;
}

/** Every tab, or else the first error: what follows a broken structure is mostly its echo. */
export function explainSyntaxErrors(document: Document.Parsed, text: string): Finding[] {
  const ordered = document.errors.toSorted((one, other) => one.pos[0] - other.pos[0]);
  const tabs = ordered.filter(({ code }) => code === 'TAB_AS_INDENT');
  return (tabs.length > 0 ? tabs : ordered.slice(0, 1)).map((error) => {
    const offset = offsetOf(error, document);
    return { offset, path: [], message: explain(error, lineAround(text, offset)) };
  });
}

export function isForeignTag(tag: string | undefined): boolean {
  return tag !== undefined && !/^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq|merge)$/.test(tag);
}
