import { LIMITS, type Path } from '#contracts';
import { INPUT_BYTES_MAX, INPUT_LIMIT } from '../input/read-input.js';
import { FatalFinding, type Finding } from './findings.js';
import type { SourceNode, SourceScalar } from './source-tree.js';
import { type FilledText, fillVariables } from './variables.js';

/** The least that a value adds to a JSON text, beyond its own characters. */
const PUNCTUATION_BYTES = 3;
const BARE_VARIABLE = /^\$[A-Z][A-Z\d_]+$/;

export const TOO_LARGE = `with its aliases and variables filled in, the configuration is larger than ${INPUT_LIMIT}`;

export interface Expansion {
  /** Plain data in which every scalar with no tag is a string or null. */
  document: unknown;
  filled: Map<SourceScalar, FilledText>;
  errors: Finding[];
  warnings: Finding[];
}

/** Writes out aliases and variables, within bounds: a few lines of aliases can stand for gigabytes. */
export function expandTree(root: SourceNode, environment: NodeJS.ProcessEnv): Expansion {
  const filled = new Map<SourceScalar, FilledText>();
  const errors: Finding[] = [];
  const warnings: Finding[] = [];
  let bytes = 0;

  function spend(length: number, { offset }: SourceNode): void {
    bytes += length + PUNCTUATION_BYTES;
    if (bytes > INPUT_BYTES_MAX) throw new FatalFinding({ offset, path: [], message: TOO_LARGE });
  }

  function fill(node: SourceScalar, typed: string, path: Path): FilledText {
    const result = fillVariables(typed, environment);
    const { offset } = node;
    for (const message of result.faults) errors.push({ offset, path, message });
    if (BARE_VARIABLE.test(typed)) {
      warnings.push({
        offset,
        path,
        message: 'this is used as it stands; a variable needs braces, as in ${NAME}',
      });
    }
    filled.set(node, result);
    return result;
  }

  function expandScalar(node: SourceScalar, path: Path): string | null {
    if (!node.text?.includes('$')) return node.text;
    // `${NAME:-}` is the way to say that a value may be left out.
    return (filled.get(node) ?? fill(node, node.text, path)).text || null;
  }

  function expand(node: SourceNode, path: Path): unknown {
    if (path.length > LIMITS.nestingDepth) {
      const message = `aliases nest this deeper than ${LIMITS.nestingDepth} levels`;
      throw new FatalFinding({ offset: node.offset, path: [], message });
    }
    const text = node.kind === 'scalar' ? expandScalar(node, path) : null;
    const key = path.at(-1);
    spend((text?.length ?? 0) + (typeof key === 'string' ? key.length : 0), node);
    if (node.kind === 'scalar') return node.tagged ?? text;
    if (node.kind === 'list') return node.items.map((item, index) => expand(item, [...path, index]));
    return Object.fromEntries(
      [...node.entries].map(([name, { value }]) => [name, expand(value, [...path, name])]),
    );
  }

  return { document: expand(root, []), filled, errors, warnings };
}
