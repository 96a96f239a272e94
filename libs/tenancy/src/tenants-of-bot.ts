import { type Bot, groupBy, memoized, type Path } from '#contracts';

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

// A shared bot may name thousands, and each send asks.
const usersOf = memoized((bot: Bot) => new Set(tenantsOfBot(bot).map(({ tenantId }) => tenantId)));

const usesByTenant = memoized((bots: readonly Bot[]) =>
  groupBy(
    bots.flatMap((bot) => [...usersOf(bot)].map((tenantId) => ({ tenantId, bot }))),
    ({ tenantId }) => tenantId,
  ),
);

export function mayUseBot(tenantId: string, bot: Bot): boolean {
  return bot.tenant === tenantId || usersOf(bot).has(tenantId);
}

/** Whether the bot is this tenant's and serves no other. */
export function isSoleUser(tenantId: string, bot: Bot): boolean {
  return bot.tenant === tenantId && usersOf(bot).size === 1;
}

/** Those that the tenant may use, for a caller that asks about every tenant. */
export function botsOpenTo(tenantId: string, bots: readonly Bot[]): Bot[] {
  const uses = usesByTenant(bots).get(tenantId) ?? [];
  return uses.map(({ bot }) => bot);
}
