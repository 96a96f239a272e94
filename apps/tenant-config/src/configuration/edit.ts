import { isDeepStrictEqual } from 'node:util';
import { type Bot, type ConfigChange, type Configuration, type Tenant } from '#contracts';

function upsertAll<Item>(
  current: readonly Item[],
  given: readonly Item[],
  keyOf: (item: Item) => string,
): Item[] {
  const keys = new Set(given.map(keyOf));
  return [...given, ...current.filter((item) => !keys.has(keyOf(item)))];
}

/** Keeps the guilds and numbers that the new description of a bot leaves out. */
function keepAttachments(given: Bot, current: Bot | undefined): Bot {
  if (given.channel === 'discord' && current?.channel === 'discord' && current.guilds) {
    return { ...given, guilds: { ...current.guilds, ...given.guilds } };
  }
  if (given.channel === 'whatsapp' && current?.channel === 'whatsapp') {
    return {
      ...given,
      numbers: upsertAll(current.numbers, given.numbers, (number) => number.phone_number_id),
    };
  }
  return given;
}

/** `given` laid over `current`, removing nothing. Given items come first, so a path into one fits the other. */
export function merge(current: Configuration, given: Configuration): Configuration {
  const currentBots = new Map(current.bots.map((bot) => [bot.id, bot]));
  const bots = given.bots.map((bot) => keepAttachments(bot, currentBots.get(bot.id)));
  return {
    tenants: upsertAll(current.tenants, given.tenants, ({ id }) => id),
    bots: upsertAll(current.bots, bots, ({ id }) => id),
    profiles: upsertAll(current.profiles, given.profiles, ({ id }) => id),
    handlers: upsertAll(current.handlers, given.handlers, ({ id }) => id),
  };
}

/** What an item means, whatever the order of its keys and of a bot's numbers. */
function meaningOf(item: Tenant | Bot): unknown {
  const numbers =
    'numbers' in item
      ? item.numbers.toSorted((a, b) => (a.phone_number_id < b.phone_number_id ? -1 : 1))
      : undefined;
  // Through JSON, as when it is stored, so that an undefined value is the same as none.
  return JSON.parse(JSON.stringify({ ...item, numbers }));
}

export function changesBetween(current: Configuration, next: Configuration): ConfigChange[] {
  const compare = (
    kind: ConfigChange['kind'],
    before: (Tenant | Bot)[],
    after: (Tenant | Bot)[],
  ): ConfigChange[] => {
    const remaining = new Map(before.map((item) => [item.id, item]));
    const changes = after.map((item): ConfigChange => {
      const previous = remaining.get(item.id);
      remaining.delete(item.id);
      return {
        kind,
        id: item.id,
        action: !previous
          ? 'created'
          : previous === item || isDeepStrictEqual(meaningOf(previous), meaningOf(item))
            ? 'unchanged'
            : 'updated',
      };
    });
    return [
      ...changes,
      ...[...remaining.keys()].map((id): ConfigChange => ({ kind, id, action: 'removed' })),
    ];
  };
  return [...compare('tenant', current.tenants, next.tenants), ...compare('bot', current.bots, next.bots)];
}
