import { LRUCache } from 'lru-cache';
import type { Definition, Nodes, Root } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmStrikethroughFromMarkdown } from 'mdast-util-gfm-strikethrough';
import { gfmStrikethrough } from 'micromark-extension-gfm-strikethrough';
import { isTooCostly } from './cost.js';
import { Flattener } from './flattener.js';
import { type RichText, unstyled } from './rich-text.js';

const DEPTH_MAX = 64;

const OPTIONS = {
  extensions: [gfmStrikethrough({ singleTilde: false }), { disable: { null: ['htmlFlow', 'htmlText'] } }],
  mdastExtensions: [gfmStrikethroughFromMarkdown()],
};

/** A message is rendered again for each of its parts, and a broadcast for each of its chats. */
const parsed = new LRUCache<string, RichText>({
  max: 1000,
  maxSize: 4_000_000,
  sizeCalculation: ({ text, spans }, source) => 1 + source.length + text.length + 50 * spans.length,
});

/** Undefined for a tree too deep to walk by recursion. */
function definitionsIn(root: Root): Definition[] | undefined {
  const definitions: Definition[] = [];
  const visit = (node: Nodes, depth: number): boolean => {
    if (node.type === 'definition') definitions.push(node);
    return depth <= DEPTH_MAX && (!('children' in node) || node.children.every((it) => visit(it, depth + 1)));
  };
  return visit(root, 0) ? definitions : undefined;
}

function parse(source: string): RichText {
  if (isTooCostly(source)) return unstyled(source);
  const root = fromMarkdown(source, OPTIONS);
  const definitions = definitionsIn(root);
  return definitions ? new Flattener(definitions).flatten(root) : unstyled(source);
}

/** CommonMark and `~~strikethrough~~`, without HTML. Text with too much markup is taken literally. */
export function parseMarkdown(source: string): RichText {
  let rich = parsed.get(source);
  if (rich === undefined) {
    rich = parse(source.replace(/\r\n?/g, '\n'));
    parsed.set(source, rich);
  }
  return rich;
}
