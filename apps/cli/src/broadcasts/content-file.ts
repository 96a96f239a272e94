import { isPair, isScalar, parseDocument, visit } from 'yaml';
import { broadcastRequestSchema, isRecord } from '#contracts';
import { decodeText } from '#text';
import { restoreTypes } from '../apply/restore-types.js';

/** No schema says what these hold, so what looks like a number is one. */
const FREE_JSON = new Set<unknown>(['metadata', 'native', 'components']);

function isFreeJson(node: unknown): boolean {
  return isPair(node) && isScalar(node.key) && FREE_JSON.has(node.key.value);
}

/** Reads `--file`. Where text is expected, `004512` and `10.00` stay as typed. */
export function parseContent(bytes: Buffer): object {
  const document = parseDocument(decodeText(bytes).text);
  if (document.errors[0]) throw document.errors[0];
  visit(document, {
    Scalar(_, scalar, ancestors) {
      const { value, source } = scalar;
      // A Discord id has more digits than a number holds.
      const isRounded = Number.isInteger(value) && !Number.isSafeInteger(value);
      if (typeof value === 'number' && (isRounded || !ancestors.some(isFreeJson))) scalar.value = source;
    },
  });
  const content: unknown = document.toJS();
  if (!isRecord(content)) throw new Error('must hold "message", "translations" or both');
  restoreTypes(broadcastRequestSchema, content);
  return content;
}
