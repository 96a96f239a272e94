import { type Document, isMap, isNode, isPair, isScalar, isSeq, parseDocument, visit } from 'yaml';
import { type Fields, isFields, type Part, partOf, PARTS, type PartTexts } from './parts';

type Path = (string | number)[];

export interface Place {
  part: Part;
  /** From 1. */
  line: number;
}

/** What is wrong with a text before the API has seen it. */
export interface Slip extends Place {
  kind: 'syntax' | 'template' | 'tab' | 'shape' | 'misplaced';
  /** The parser's words, or the key that is misplaced. */
  detail: string;
}

function lineAt(text: string, offset = 0): number {
  return text.slice(0, offset).trimEnd() === text.trimEnd()
    ? text.trimEnd().split('\n').length
    : text.slice(0, offset).split('\n').length;
}

/** Where a price such as 10.00 is text, and keeps its zeros. */
function holdsText(ancestors: readonly unknown[]): boolean {
  const keys = ancestors.map((node) => (isPair(node) && isScalar(node.key) ? node.key.value : undefined));
  return (
    ['vars', 'messages', 'reply', 'remind', 'parameters'].some((key) => keys.includes(key)) &&
    !keys.includes('native') &&
    !keys.includes('components')
  );
}

function parse(text: string): Document {
  const document = parseDocument(text, { prettyErrors: false, stringKeys: true });
  visit(document, {
    Scalar(_, scalar, ancestors) {
      // A Discord id has more digits than a number holds, and 007 or +34600 is not the number that it reads as.
      const { value, source = '' } = scalar;
      const isText = /^[+-]?\d+$/.test(source) || !Number.isFinite(value) || holdsText(ancestors);
      if (typeof value === 'number' && isText && String(value) !== source) scalar.value = source;
    },
  });
  return document;
}

function readPart(part: Part, text: string): { fields: Fields; slips: Slip[] } {
  const refuse = (kind: Slip['kind'], offset?: number, detail = ''): ReturnType<typeof readPart> => ({
    fields: {},
    slips: [{ part, line: lineAt(text, offset), kind, detail }],
  });
  const document = parse(text);
  // One mistake makes the parser stumble over what follows, so only the first is worth telling.
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const isTemplate = /[:-] +\{\{/.test(text.split('\n')[lineAt(text, error.pos[0]) - 1] ?? '');
    const kind = error.code === 'TAB_AS_INDENT' ? 'tab' : isTemplate ? 'template' : 'syntax';
    return refuse(kind, error.pos[0], error.message);
  }
  let fields: unknown;
  try {
    // Through JSON, as it will be sent: that also refuses an alias that holds itself.
    fields = JSON.parse(JSON.stringify(document.toJS() ?? {}));
  } catch (cause) {
    return refuse('syntax', 0, cause instanceof Error ? cause.message : '');
  }
  if (!isFields(fields)) return refuse('shape');
  const stray = Object.keys(fields).find((key) => partOf(key) !== part);
  return stray === undefined
    ? { fields, slips: [] }
    : refuse('misplaced', offsetOf(document, [stray]), stray);
}

export function readTexts(texts: PartTexts): { typed: Fields; slips: Slip[] } {
  const parts = PARTS.map((part) => readPart(part, texts[part]));
  return {
    typed: Object.fromEntries(parts.flatMap(({ fields }) => Object.entries(fields))),
    slips: parts.flatMap(({ slips }) => slips),
  };
}

/** Of the deepest step that is written, so a key that is missing points at what lacks it. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && key.value === `${step}`)
      : undefined;
    const start = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}

export function placeOf(texts: PartTexts, path: Path): Place {
  const part = partOf(path[0]);
  return { part, line: lineAt(texts[part], offsetOf(parse(texts[part]), path)) };
}
