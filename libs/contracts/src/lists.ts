/** As `flat`, for the way of every message: V8's own takes a slow path for each item. */
export function flatten<Item>(lists: readonly (readonly Item[] | undefined)[]): Item[] {
  const items: Item[] = [];
  for (const list of lists) if (list) for (const item of list) items.push(item);
  return items;
}
