import { Composer, isAlias, isMap, isScalar, isSeq, Lexer, Parser } from 'yaml';
import type { CST, ParsedNode, Scalar, YAMLMap } from 'yaml';
import { LIMITS, type Path } from '#contracts';
import { FatalFinding, type Finding } from './findings.js';
import type { SourceEntry, SourceMap, SourceNode } from './source-tree.js';
import {
  explainSyntaxErrors,
  isForeignTag,
  JSON_COMMENT,
  NO_BREAK_SPACE,
  NO_TAGS,
  QUOTE_TEMPLATE,
} from './syntax-errors.js';
import { keepEscapedVariables, maskReferences } from './variables.js';

const MERGED_KEYS_MAX = 500_000;
const NOTHING = /^(|~|null|Null|NULL)$/;
const NOT_A_PAIR =
  'this is not "key: value"; put a space after the colon, or quotes around text with a comma';
const STRING_TAG = 'tag:yaml.org,2002:str';

/** A number that would not be written back the same, such as a long id, stays text. */
function taggedValueOf({ tag = '', source }: Scalar.Parsed): number | boolean | undefined {
  if (tag.endsWith(':bool') && /^(true|false)$/.test(source)) return source === 'true';
  const isNumber = /:(int|float)$/.test(tag) && Number.isFinite(Number(source));
  return isNumber && String(Number(source)) === source ? Number(source) : undefined;
}

/** Turns the parser's nodes into source trees. Its messages quote no value, since any may be a secret. */
class TreeBuilder {
  readonly errors: Finding[] = [];
  private readonly anchors = new Map<string, SourceNode>();
  private mergedKeys = 0;

  constructor(
    private readonly text: string,
    private readonly unmask: (value: string) => string,
  ) {}

  build(node: ParsedNode, path: Path): SourceNode {
    const [offset] = node.range;
    if (isAlias(node)) {
      const message = 'this alias follows no anchor of that name; text that starts with * must be in quotes';
      return this.anchors.get(node.source) ?? this.refuse(offset, path, message);
    }
    if (isForeignTag(node.tag)) return this.refuse(offset, path, NO_TAGS);
    const built = this.buildValue(node, path);
    // Named only once it is whole, so that nothing can hold itself.
    if (node.anchor !== undefined) this.anchors.set(node.anchor, built);
    return built;
  }

  private buildValue(node: ParsedNode, path: Path): SourceNode {
    const [offset] = node.range;
    if (isMap(node)) return this.buildMap(node, path);
    if (isSeq(node)) {
      return {
        kind: 'list',
        offset,
        items: node.items.map((item, index) => this.build(item, [...path, index])),
      };
    }
    const scalar = node as Scalar.Parsed;
    const isNothing = scalar.type === 'PLAIN' && scalar.tag !== STRING_TAG && NOTHING.test(scalar.source);
    return {
      kind: 'scalar',
      offset,
      text: isNothing
        ? null
        : keepEscapedVariables(this.unmask(scalar.source), this.text.slice(offset, node.range[1])),
      tagged: taggedValueOf(scalar),
    };
  }

  private buildMap(node: YAMLMap.Parsed, path: Path): SourceMap {
    const map: SourceMap = { kind: 'map', offset: node.range[0], entries: new Map() };
    const merges: SourceEntry[] = [];
    for (const { key, value } of node.items) {
      const [keyOffset] = key.range;
      const name = this.nameOf(key, path);
      if (name === undefined || value === null) {
        if (name !== undefined) this.refuse(keyOffset, path, NOT_A_PAIR);
        map.damaged = true;
      } else if (name === '<<' && isScalar(key) && key.type === 'PLAIN') {
        merges.push({ keyOffset, value: this.build(value, path) });
      } else {
        if (map.entries.has(name))
          this.refuse(keyOffset, [...path, name], 'this key is written twice; keep one');
        map.entries.set(name, { keyOffset, value: this.build(value, [...path, name]) });
      }
    }
    for (const { keyOffset, value } of merges) {
      for (const base of value.kind === 'list' ? value.items : [value]) {
        if (base.kind === 'map') this.merge(base, map);
        else if (base.kind === 'scalar' && base.damaged) map.damaged = true;
        else this.refuse(keyOffset, path, '"<<" merges only maps');
      }
    }
    return map;
  }

  private nameOf(key: ParsedNode, path: Path): string | undefined {
    const built = isMap(key) || isSeq(key) ? undefined : this.build(key, path);
    const name = built?.kind === 'scalar' ? (built.text ?? (isScalar(key) ? key.source : '')) : undefined;
    const fault = name !== undefined && key.tag === STRING_TAG ? undefined : faultOfKey(name);
    if (fault === undefined) return name;
    this.refuse(key.range[0], path, fault);
    return undefined;
  }

  private merge(base: SourceMap, map: SourceMap): void {
    this.mergedKeys += base.entries.size + 1;
    if (this.mergedKeys > MERGED_KEYS_MAX) {
      const message = `"<<" copies more than ${MERGED_KEYS_MAX} keys in all`;
      throw new FatalFinding({ offset: map.offset, path: [], message });
    }
    for (const [name, entry] of base.entries) if (!map.entries.has(name)) map.entries.set(name, entry);
  }

  private refuse(offset: number, path: Path, message: string): SourceNode {
    this.errors.push({ offset, path, message });
    return { kind: 'scalar', offset, text: '?', damaged: true };
  }
}

export function faultOfKey(name: string | undefined): string | undefined {
  // YAML reads `{{text}}` as a map whose key is a map.
  if (name === undefined) return QUOTE_TEMPLATE;
  if (name.includes('\u00a0')) return NO_BREAK_SPACE;
  if (/^\/[/*]/.test(name)) return JSON_COMMENT;
  if (name.includes('${')) return 'variables are filled in values, not in keys';
  return undefined;
}

/** Stops at deep nesting as it is met: left alone, the parser spends seconds on a file of brackets. */
function* tokensOf(text: string): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > LIMITS.nestingDepth) {
      const message = `this nests deeper than ${LIMITS.nestingDepth} levels`;
      throw new FatalFinding({ offset: parser.offset, path: [], message });
    }
  }
  yield* parser.end();
}

interface ParsedDocuments {
  documents: SourceNode[];
  errors: Finding[];
  /** False after a syntax error, when the documents are not worth checking. */
  readable: boolean;
}

/** Reads YAML, and so JSON too. The failsafe schema makes no numbers, so no id can lose digits. */
export function parseDocuments(text: string): ParsedDocuments {
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false });
  const masked = maskReferences(text);
  const parsed = [...composer.compose(tokensOf(masked.text), true, text.length)];
  const syntaxErrors = parsed.flatMap((document) => explainSyntaxErrors(document, text));
  if (syntaxErrors.length > 0) return { documents: [], errors: syntaxErrors, readable: false };

  const builder = new TreeBuilder(text, masked.unmask);
  const documents = parsed.flatMap(({ contents }) => (contents ? [builder.build(contents, [])] : []));
  return { documents, errors: builder.errors, readable: true };
}
