import { parseSync, Visitor } from 'vite';

const FUNCTION_LITERALS = new Set(['ArrowFunctionExpression', 'FunctionExpression']);

/** Writes each `object.key = () => …` as `object.key = (0, () => …)`, which means the same. */
export function withYoungClosures(fileName, code) {
  const insertions = [];
  new Visitor({
    AssignmentExpression({ left, right }) {
      if (left.type === 'MemberExpression' && FUNCTION_LITERALS.has(right.type))
        insertions.push({ at: right.start, text: '(0, ' }, { at: right.end, text: ')' });
    },
  }).visit(parseSync(fileName, code).program);
  insertions.sort((one, other) => one.at - other.at);
  const pieces = insertions.map(({ at, text }, index) => code.slice(insertions[index - 1]?.at, at) + text);
  return pieces.join('') + code.slice(insertions.at(-1)?.at);
}

/**
 * V8 takes a function that is assigned to a property for a method, and makes it in the old generation. pg and ioredis
 * make one for each query, which then keeps its whole batch in memory until the next full collection.
 */
export const youngClosures = {
  name: 'young-closures',
  // Last, or the bundler would simplify it back.
  generateBundle(_options, files) {
    for (const file of Object.values(files))
      if (file.type === 'chunk') file.code = withYoungClosures(file.fileName, file.code);
  },
};
