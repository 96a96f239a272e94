import {
  CONFIG_KINDS,
  type ConfigChange,
  type ConfigKind,
  type Configuration,
  type FieldChange,
  isRecord,
  type Path,
} from '#contracts';
import { boxSecrets, Secret } from './kept-secrets.js';
import { type Item, itemsOf, only } from './kinds.js';

export interface ItemChange extends ConfigChange {
  fields: FieldChange[];
  before?: Item;
  after?: Item;
}

function isMap(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && !(value instanceof Secret);
}

function isSame(before: unknown, after: unknown): boolean {
  return compare(before, after, []).length === 0;
}

/** What both lists start and end with is set aside, so that one inserted route is one change. */
function compareLists(before: unknown[], after: unknown[], path: Path): FieldChange[] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  if (before.length !== after.length) {
    while (head < shorter && isSame(before[head], after[head])) head += 1;
    while (head + tail < shorter && isSame(before.at(-1 - tail), after.at(-1 - tail))) tail += 1;
  }
  const [was, is] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  return Array.from({ length: Math.max(was.length, is.length) }, (_, index) =>
    compare(was[index], is[index], [...path, head + index]),
  ).flat();
}

function compareMaps(before: object, after: object, path: Path): FieldChange[] {
  const [was, is] = [
    new Map<string, unknown>(Object.entries(before)),
    new Map<string, unknown>(Object.entries(after)),
  ];
  return [...new Set([...is.keys(), ...was.keys()])].flatMap((key) =>
    compare(was.get(key), is.get(key), [...path, key]),
  );
}

/** Goes down to single values, also inside what is added or removed, so that each secret is a change of its own. */
function compare(before: unknown, after: unknown, path: Path): FieldChange[] {
  if (before === after) return [];
  const action = before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
  if (before instanceof Secret || after instanceof Secret) {
    const isKept = before instanceof Secret && after instanceof Secret && before.reveal() === after.reveal();
    return isKept ? [] : [{ path, action, secret: true }];
  }
  const given = [before, after].filter((value) => value !== undefined);
  const inside = given.every(isMap)
    ? compareMaps(before ?? {}, after ?? {}, path)
    : given.every(Array.isArray)
      ? compareLists((before ?? []) as unknown[], (after ?? []) as unknown[], path)
      : undefined;
  // An empty map or list that comes or goes is a change too: `guilds: {}` serves no guild.
  return inside && (inside.length > 0 || action === 'changed') ? inside : [{ path, action, before, after }];
}

/** What an item means: its secrets boxed, and a bot's numbers by id, since their order says nothing. */
function meaningOf(kind: ConfigKind, item: Item | undefined): object {
  const [boxed] = item ? itemsOf(boxSecrets(only(kind, item)), kind) : [];
  if (!boxed || !('numbers' in boxed)) return { ...boxed, id: undefined };
  const numbers = Object.fromEntries(boxed.numbers.map(({ phone_number_id: id, ...rest }) => [id, rest]));
  return { ...boxed, id: undefined, numbers };
}

export function fieldsBetween(kind: ConfigKind, before?: Item, after?: Item): FieldChange[] {
  return before === after ? [] : compareMaps(meaningOf(kind, before), meaningOf(kind, after), []);
}

/** One entry for each item of either configuration, changed or not. */
export function changesBetween(current: Configuration, next: Configuration): ItemChange[] {
  return CONFIG_KINDS.flatMap((kind) => {
    const [was, is] = [current, next].map(
      (side) => new Map(itemsOf(side, kind).map((item) => [item.id, item])),
    );
    return [...new Set([...(is?.keys() ?? []), ...(was?.keys() ?? [])])].map((id): ItemChange => {
      const [before, after] = [was?.get(id), is?.get(id)];
      const fields = fieldsBetween(kind, before, after);
      const action = !before ? 'created' : !after ? 'removed' : fields.length > 0 ? 'updated' : 'unchanged';
      return { kind, id, action, fields, before, after };
    });
  });
}

export function isChange({ action }: ConfigChange): boolean {
  return action !== 'unchanged';
}
