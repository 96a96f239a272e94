import {
  type Bot,
  CONFIG_KINDS,
  type ConfigKind,
  type Configuration,
  NO_CONFIGURATION,
  type Tenant,
} from '#contracts';

export type ItemOf<Kind extends ConfigKind> = Configuration[`${Kind}s`][number];
export type Item = ItemOf<ConfigKind>;

export interface ItemName {
  kind: ConfigKind;
  id: string;
}

export function keyOf({ kind, id }: ItemName): string {
  return `${kind} ${id}`;
}

export function itemsOf(configuration: Configuration, kind: ConfigKind): Item[] {
  return configuration[`${kind}s`];
}

export function findItem(configuration: Configuration, { kind, id }: ItemName): Item | undefined {
  return itemsOf(configuration, kind).find((item) => item.id === id);
}

export function byKind(list: (kind: ConfigKind) => Item[]): Configuration {
  const lists = CONFIG_KINDS.map((kind): [string, Item[]] => [`${kind}s`, list(kind)]);
  return { ...NO_CONFIGURATION, ...Object.fromEntries(lists) };
}

export function only(kind: ConfigKind, item: Item): Configuration {
  return byKind((listed) => (listed === kind ? [item] : []));
}

export function without(configuration: Configuration, names: readonly ItemName[]): Configuration {
  const keys = new Set(names.map(keyOf));
  return byKind((kind) => itemsOf(configuration, kind).filter(({ id }) => !keys.has(keyOf({ kind, id }))));
}

export function indexOf(configuration: Configuration): Map<string, Item> {
  return new Map(
    CONFIG_KINDS.flatMap((kind) =>
      itemsOf(configuration, kind).map((item) => [keyOf({ kind, id: item.id }), item] as const),
    ),
  );
}

/** The tenant whose item this is. Profiles and handlers are the operator's. */
export function ownerOf(kind: ConfigKind, item: Item): string | null {
  if (kind === 'tenant') return (item as Tenant).id;
  return kind === 'bot' ? (item as Bot).tenant : null;
}
