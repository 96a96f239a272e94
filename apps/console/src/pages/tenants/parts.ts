import { isMap, isNode, isPair, isScalar, isSeq, parseDocument, stringify, visit, type Document } from 'yaml';

/** A tenant is edited as three texts, which are checked and saved together. */
export const PARTS = ['routes', 'messages', 'settings'] as const;
export type Part = (typeof PARTS)[number];
export type PartTexts = Record<Part, string>;

export type Fields = Record<string, unknown>;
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

/** The API keeps each of these when a document leaves it out. */
const NOT_EDITED = ['id', 'secrets', 'suspended'];
/** Below these, a key is a name that its author chose. */
const FREE_NAMES = ['messages', 'vars', 'set_state', 'state'];
const MASK = '(new secret)';

export function byPart<Value>(valueOf: (part: Part) => Value): Record<Part, Value> {
  return { routes: valueOf('routes'), messages: valueOf('messages'), settings: valueOf('settings') };
}

export function partOf(key: unknown): Part {
  if (key === 'routes') return 'routes';
  return key === 'messages' || key === 'languages' ? 'messages' : 'settings';
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** `{ keep: true }` stays on its key's line, where it reads as the value that it stands for. */
function write(fields: Fields): string {
  if (Object.keys(fields).length === 0) return '';
  const document = parseDocument(stringify(fields, { lineWidth: 0, aliasDuplicateObjects: false }));
  visit(document, {
    Map(_, map) {
      if (map.items.length === 1 && map.get('keep') === true) map.flow = true;
    },
  });
  return document.toString({ lineWidth: 0 });
}

function split(entries: [string, unknown][]): PartTexts {
  return byPart((part) => write(Object.fromEntries(entries.filter(([key]) => partOf(key) === part))));
}

export function textsOf(tenant: Fields): PartTexts {
  return split(Object.entries(tenant).filter(([key]) => !NOT_EDITED.includes(key)));
}

function mask(value: unknown, isSecret = false): unknown {
  if (Array.isArray(value)) return value.map((item) => mask(item));
  if (!isFields(value)) return isSecret && value !== true ? MASK : value;
  const entries = Object.entries(value).map(([key, held]) => {
    if (!isSecret && FREE_NAMES.includes(key)) return [key, held];
    return [key, mask(held, isSecret || /^secrets$|(token|secret|api_key)$/.test(key))];
  });
  return Object.fromEntries(entries);
}

/** What was typed, laid out as stored texts are, and with no secret in it. */
export function reviewedTextsOf(typed: Fields): PartTexts {
  return split(Object.entries(mask(typed) as Fields));
}

function keptSecretsIn(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  if (isFields(value) && value.keep === true) return 1;
  return Object.values(value).reduce((count: number, held) => count + keptSecretsIn(held), 0);
}

/** Those that an edit could drop. */
export function storedSecretsIn({ secrets: _named, ...tenant }: Fields): number {
  return keptSecretsIn(tenant);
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
