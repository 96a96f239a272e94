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

export function mayUseBot(tenantId: string, bot: Bot): boolean {
  return bot.tenant === tenantId || tenantsOfBot(bot).some((named) => named.tenantId === tenantId);
}

/** Whether the bot is this tenant's and serves no other. */
export function isSoleUser(tenantId: string, bot: Bot): boolean {
  return tenantsOfBot(bot).every((named) => named.tenantId === tenantId);
}
