import type { Bot, Path } from '#contracts';

/** Every tenant that a bot names, and where it names it. */
export function tenantsOfBot(bot: Bot): { tenantId: string; path: Path }[] {
  const named: [string | undefined, Path][] = [[bot.tenant, ['tenant']]];
  if (bot.channel === 'discord') {
    named.push([bot.fallback_tenant, ['fallback_tenant']]);
    for (const [guildId, tenantId] of Object.entries(bot.guilds ?? {}))
      named.push([tenantId, ['guilds', guildId]]);
  }
  if (bot.channel === 'whatsapp')
    bot.numbers.forEach(({ tenant }, index) => named.push([tenant, ['numbers', index, 'tenant']]));
  return named.flatMap(([tenantId, path]) => (tenantId === undefined ? [] : [{ tenantId, path }]));
}

// A shared bot may name thousands, and each send asks. An entry goes when its configuration is replaced.
const usersByBot = new WeakMap<Bot, Set<string>>();
const indexes = new WeakMap<readonly Bot[], Map<string, Bot[]>>();

function usersOf(bot: Bot): Set<string> {
  let users = usersByBot.get(bot);
  if (!users) usersByBot.set(bot, (users = new Set(tenantsOfBot(bot).map(({ tenantId }) => tenantId))));
  return users;
}

export function mayUseBot(tenantId: string, bot: Bot): boolean {
  return bot.tenant === tenantId || usersOf(bot).has(tenantId);
}

/** Whether the bot is this tenant's and serves no other. */
export function isSoleUser(tenantId: string, bot: Bot): boolean {
  return bot.tenant === tenantId && usersOf(bot).size === 1;
}

/** Those that the tenant may use, for a caller that asks about every tenant. */
export function botsOpenTo(tenantId: string, bots: readonly Bot[]): Bot[] {
  let index = indexes.get(bots);
  if (!index) {
    indexes.set(bots, (index = new Map<string, Bot[]>()));
    for (const bot of bots)
      for (const user of usersOf(bot)) if (!index.get(user)?.push(bot)) index.set(user, [bot]);
  }
  return index.get(tenantId) ?? [];
}
