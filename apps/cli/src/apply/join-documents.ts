import type { Finding } from './findings.js';
import type { SourceMap, SourceNode } from './source-tree.js';

/** Keys that are there only to hold anchors. */
const EXTENSION_KEY = /^x-/;

function isNothing(node: SourceNode): boolean {
  return node.kind === 'scalar' && node.text === null;
}

/** Makes one configuration of a file's documents by joining their lists. */
export function joinDocuments(documents: readonly SourceNode[]): { root: SourceMap; errors: Finding[] } {
  const root: SourceMap = { kind: 'map', offset: 0, entries: new Map() };
  const errors: Finding[] = [];
  const lists = new Map<string, SourceNode[]>();

  for (const document of documents.filter((node) => !isNothing(node))) {
    if (document.kind !== 'map') {
      errors.push({
        offset: document.offset,
        path: [],
        message: 'a configuration starts with "tenants:" or "bots:"',
      });
      continue;
    }
    for (const [key, { keyOffset, value }] of document.entries) {
      if (EXTENSION_KEY.test(key)) continue;
      const earlier = root.entries.get(key)?.value;
      if (earlier && isNothing(value)) continue;
      if (earlier && !isNothing(earlier) && (earlier.kind !== 'list' || value.kind !== 'list')) {
        errors.push({
          offset: keyOffset,
          path: [key],
          message: 'is in two documents, so it must be a list in both',
        });
      } else if (value.kind === 'list') {
        const items = lists.get(key) ?? [];
        for (const item of value.items) items.push(item);
        lists.set(key, items);
        root.entries.set(key, { keyOffset, value: { ...value, items } });
      } else {
        root.entries.set(key, { keyOffset, value });
      }
    }
  }
  const isDamaged = documents.some((document) => document.kind === 'map' && document.damaged);
  if (root.entries.size === 0 && errors.length === 0 && !isDamaged) {
    errors.push({ offset: 0, path: [], message: 'the file is empty: it has no "tenants" and no "bots"' });
  }
  return { root, errors };
}
