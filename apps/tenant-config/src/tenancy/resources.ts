import { Refusal } from '#service';

export function found<Item>([item]: Item[], kind: string): Item {
  if (!item) throw new Refusal('not_found', `no ${kind} has that id`);
  return item;
}

/** The list with one item changed and put first, so that a path into it starts at index 0. */
export function changing<Item extends { id: string }>(
  items: Item[],
  kind: string,
  id: string,
  change: (item: Item) => Item,
): Item[] {
  const item = found(
    items.filter((listed) => listed.id === id),
    kind,
  );
  return [change(item), ...items.filter((other) => other !== item)];
}

export function omitting<Value>(map: Record<string, Value>, key: string): Record<string, Value> {
  return Object.fromEntries(Object.entries(map).filter(([name]) => name !== key));
}
