/** As `flat`, for the way of every message: V8's own takes a slow path for each item. */
export function flatten<Item>(lists: readonly (readonly Item[] | undefined)[]): Item[] {
  const items: Item[] = [];
  for (const list of lists) if (list) for (const item of list) items.push(item);
  return items;
}

export function chunksOf<Item>(items: readonly Item[], size: number): Item[][] {
  const chunks: Item[][] = [];
  for (let start = 0; start < items.length; start += size) chunks.push(items.slice(start, start + size));
  return chunks;
}

/** As `Map.groupBy`, which Node 20 lacks. Groups, and the items in each, keep their order. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export function firstOfEach<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}
