import { isDeepStrictEqual } from 'node:util';
import { type Bot, CONFIG_KINDS, type Configuration, type DiscordBot, NO_CONFIGURATION } from '#contracts';
import type { Reach } from '#database';
import { Refusal } from '#service';
import { byKind, itemsOf, ownerOf } from './kinds.js';
import { keepAttachments, overlay } from './merge.js';

/** A command for hidden guilds alone goes, since one that names none is registered everywhere. */
function narrowCommands(
  { commands, guilds }: DiscordBot,
  isShown: (tenantId: string) => boolean,
): DiscordBot['commands'] {
  return commands?.flatMap((command) => {
    const shown = command.guilds?.filter((id) => guilds?.[id] === undefined || isShown(guilds[id]));
    if (shown?.length === command.guilds?.length) return [command];
    return shown?.length ? [{ ...command, guilds: shown }] : [];
  });
}

/** A bot with only the guilds, numbers and fallback of the tenants that `isShown` accepts. */
export function narrowBot(bot: Bot, isShown: (tenantId: string) => boolean): Bot {
  if (bot.channel === 'whatsapp')
    return { ...bot, numbers: bot.numbers.filter(({ tenant }) => isShown(tenant ?? bot.tenant)) };
  if (bot.channel !== 'discord') return bot;
  const { guilds, fallback_tenant: fallback } = bot;
  return {
    ...bot,
    ...(bot.commands && { commands: narrowCommands(bot, isShown) }),
    guilds: guilds && Object.fromEntries(Object.entries(guilds).filter(([, tenant]) => isShown(tenant))),
    fallback_tenant: fallback !== undefined && isShown(fallback) ? fallback : undefined,
  };
}

/** All, or a tenant and the bots that it owns. */
export function ownedBy(configuration: Configuration, tenantId: Reach['tenantId']): Configuration {
  if (tenantId === undefined) return configuration;
  return {
    ...NO_CONFIGURATION,
    tenants: configuration.tenants.filter(({ id }) => id === tenantId),
    bots: configuration.bots.filter(({ tenant }) => tenant === tenantId),
  };
}

/** What a caller may see and describe: all, or what it owns, less what others have on its bots. */
export function partOf(configuration: Configuration, tenantId: Reach['tenantId']): Configuration {
  if (tenantId === undefined) return configuration;
  const owned = ownedBy(configuration, tenantId);
  return { ...owned, bots: owned.bots.map((bot) => narrowBot(bot, (named) => named === tenantId)) };
}

function keepOthersAttachments(bot: Bot, stored: Bot): Bot {
  const others = narrowBot(stored, (named) => named !== stored.tenant);
  const kept = keepAttachments(bot, others);
  if (kept.channel !== 'discord' || others.channel !== 'discord' || stored.channel !== 'discord') return kept;
  const ownCommands = narrowCommands(stored, (named) => named === stored.tenant);
  const isShared = Object.keys(others.guilds ?? {}).length > 0;
  return {
    ...(isShared ? kept : (bot as typeof kept)),
    ...(ownCommands && isDeepStrictEqual(kept.commands, ownCommands) && { commands: stored.commands }),
    fallback_tenant: kept.fallback_tenant ?? others.fallback_tenant,
  };
}

/** Said whether or not the item exists or would change, so that the answer tells nothing about it. */
function refuseOthersItems(part: Configuration, tenantId: string): void {
  for (const kind of CONFIG_KINDS) {
    const item = itemsOf(part, kind).find((listed) => ownerOf(kind, listed) !== tenantId);
    if (item)
      throw new Refusal(
        'forbidden',
        `this key is for the tenant ${tenantId} only, not the ${kind} ${item.id}`,
      );
  }
}

/** The whole configuration, with `part` in place of the caller's own. */
export function withPart(
  current: Configuration,
  tenantId: Reach['tenantId'],
  part: Configuration,
): Configuration {
  if (tenantId === undefined) return part;
  refuseOthersItems(part, tenantId);
  const stored = new Map(current.bots.map((bot) => [bot.id, bot]));
  const bots = part.bots.map((bot) => {
    const previous = stored.get(bot.id);
    if (previous && previous.tenant !== tenantId) throw new Refusal('forbidden', `the id ${bot.id} is taken`);
    return previous ? keepOthersAttachments(bot, previous) : bot;
  });
  const others = byKind((kind) => itemsOf(current, kind).filter((item) => ownerOf(kind, item) !== tenantId));
  return overlay(others, { ...part, bots });
}
