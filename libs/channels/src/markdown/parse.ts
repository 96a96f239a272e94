import { LRUCache } from 'lru-cache';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmStrikethroughFromMarkdown } from 'mdast-util-gfm-strikethrough';
import { gfmStrikethrough } from 'micromark-extension-gfm-strikethrough';
import { isTooCostly } from './cost.js';
import { unescapeMarkdown } from './escape.js';
import { Flattener } from './flattener.js';
import { type RichText, unstyled } from './rich-text.js';

const DEPTH_MAX = 64;

/** A definition is never shown, and in a chat `[Error]: timeout` is meant to be. */
const LEFT_AS_TEXT = ['htmlFlow', 'htmlText', 'definition'];

const OPTIONS = {
  extensions: [gfmStrikethrough({ singleTilde: false }), { disable: { null: LEFT_AS_TEXT } }],
  mdastExtensions: [gfmStrikethroughFromMarkdown()],
};

/** A message is rendered again for each of its parts, and a broadcast for each of its chats. */
const parsed = new LRUCache<string, RichText>({
  max: 1000,
  maxSize: 4_000_000,
  sizeCalculation: ({ text, spans }, source) => 1 + source.length + text.length + 50 * spans.length,
});

/** The flattener walks the tree by recursion. */
function nestsDeeperThan(node: Nodes, depth: number): boolean {
  return (
    depth < 0 || ('children' in node && node.children.some((child) => nestsDeeperThan(child, depth - 1)))
  );
}

function parse(source: string): RichText {
  const root = isTooCostly(source) ? undefined : fromMarkdown(source, OPTIONS);
  return root && !nestsDeeperThan(root, DEPTH_MAX)
    ? new Flattener().flatten(root)
    : unstyled(unescapeMarkdown(source));
}

/** CommonMark and `~~strikethrough~~`, without HTML or reference links. Text with too much markup is taken literally. */
export function parseMarkdown(source: string): RichText {
  let rich = parsed.get(source);
  if (rich === undefined) {
    rich = parse(source.replace(/\r\n?/g, '\n'));
    parsed.set(source, rich);
  }
  return rich;
}
