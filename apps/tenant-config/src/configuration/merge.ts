import type { Bot, Configuration } from '#contracts';
import { byKind, itemsOf } from './kinds.js';

function upsertAll<Item>(
  current: readonly Item[],
  given: readonly Item[],
  keyOf: (item: Item) => string,
): Item[] {
  const keys = new Set(given.map(keyOf));
  return [...given, ...current.filter((item) => !keys.has(keyOf(item)))];
}

function withStored<Item extends { id: string }>(
  given: Item[],
  current: Item[],
  keep: (given: Item, stored: Item) => Item,
): Item[] {
  const stored = new Map(current.map((item) => [item.id, item]));
  return given.map((item) => {
    const previous = stored.get(item.id);
    return previous && previous !== item ? keep(item, previous) : item;
  });
}

/** Keeps the guilds and numbers that the new description of a bot leaves out. */
export function keepAttachments(given: Bot, stored: Bot): Bot {
  if (given.channel === 'discord' && stored.channel === 'discord' && stored.guilds) {
    return { ...given, guilds: { ...stored.guilds, ...given.guilds } };
  }
  if (given.channel === 'whatsapp' && stored.channel === 'whatsapp') {
    return {
      ...given,
      numbers: upsertAll(stored.numbers, given.numbers, (number) => number.phone_number_id),
    };
  }
  return given;
}

export function keepNamedSecrets(current: Configuration, given: Configuration): Configuration {
  const tenants = withStored(given.tenants, current.tenants, (tenant, { secrets }) =>
    secrets ? { ...tenant, secrets: { ...secrets, ...tenant.secrets } } : tenant,
  );
  return { ...given, tenants };
}

/** A file that says nothing of suspension must not resume a tenant. False is stored as no key, to compare equal. */
export function keepSuspension(current: Configuration, next: Configuration): Configuration {
  const suspended = new Set(current.tenants.filter((tenant) => tenant.suspended).map(({ id }) => id));
  const tenants = next.tenants.map((tenant) => {
    if (tenant.suspended === undefined)
      return suspended.has(tenant.id) ? { ...tenant, suspended: true } : tenant;
    return tenant.suspended ? tenant : { ...tenant, suspended: undefined };
  });
  return { ...next, tenants };
}

/** `given`'s items in place of those with their ids. They come first, so a path into one fits the other. */
export function overlay(current: Configuration, given: Configuration): Configuration {
  return byKind((kind) => upsertAll(itemsOf(current, kind), itemsOf(given, kind), ({ id }) => id));
}

/** `given` laid over `current`, removing no item, guild, number or named secret. */
export function merge(current: Configuration, given: Configuration): Configuration {
  const bots = withStored(given.bots, current.bots, keepAttachments);
  return overlay(current, { ...keepNamedSecrets(current, given), bots });
}
