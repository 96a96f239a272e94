import { isPair, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { broadcastRequestSchema, isRecord } from '#contracts';
import { decodeText } from '#text';
import { restoreTypes } from '../apply/restore-types.js';
import { isForeignTag, NO_TAGS } from '../apply/syntax-errors.js';

/** No schema says what these hold, so what looks like a number is one. */
const FREE_JSON = new Set<unknown>(['metadata', 'native', 'components']);

function isFreeJson(node: unknown): boolean {
  return isPair(node) && isScalar(node.key) && FREE_JSON.has(node.key.value);
}

/** Reads `--file`. Where text is expected, `004512`, `10.00` and `true` stay as typed. */
export function parseContent(bytes: Buffer): object {
  const lineCounter = new LineCounter();
  const document = parseDocument(decodeText(bytes).text, { lineCounter });
  if (document.errors[0]) throw document.errors[0];
  visit(document, {
    Scalar(_, scalar, ancestors) {
      const { value, source, tag, range } = scalar;
      // The parser would go on, without the text's first word.
      if (isForeignTag(tag)) throw new Error(`line ${lineCounter.linePos(range?.[0] ?? 0).line}: ${NO_TAGS}`);
      // A Discord id has more digits than a number holds.
      const isRounded = Number.isInteger(value) && !Number.isSafeInteger(value);
      const isTyped = typeof value === 'number' || typeof value === 'boolean';
      if (isTyped && (isRounded || !ancestors.some(isFreeJson))) scalar.value = source;
    },
  });
  const content: unknown = document.toJS();
  if (!isRecord(content)) throw new Error('must hold "message", "translations" or both');
  restoreTypes(broadcastRequestSchema, content);
  return content;
}
