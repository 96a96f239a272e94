import { memoized, type WhatsAppBot, type WhatsAppNumber } from '#contracts';

export type OwnedNumber = WhatsAppNumber & { tenant: string };

interface Directory {
  byId: Map<string | undefined, OwnedNumber>;
  byTenant: Map<string, OwnedNumber[]>;
  tenantsByAccount: Map<string | undefined, Set<string>>;
}

/** A bot may have thousands of numbers. */
const directoryOf = memoized((bot: WhatsAppBot): Directory => {
  const directory: Directory = { byId: new Map(), byTenant: new Map(), tenantsByAccount: new Map() };
  for (const listed of bot.numbers) {
    const number = { ...listed, tenant: listed.tenant ?? bot.tenant };
    directory.byId.set(number.phone_number_id, number);

    const siblings = directory.byTenant.get(number.tenant) ?? [];
    siblings.push(number);
    directory.byTenant.set(number.tenant, siblings);

    if (number.business_account_id === undefined) continue;
    const tenants = directory.tenantsByAccount.get(number.business_account_id) ?? new Set<string>();
    directory.tenantsByAccount.set(number.business_account_id, tenants.add(number.tenant));
  }
  return directory;
});

export function findNumber(bot: WhatsAppBot, phoneNumberId: string | undefined): OwnedNumber | undefined {
  return directoryOf(bot).byId.get(phoneNumberId);
}

export function numbersOfTenant(bot: WhatsAppBot, tenantId: string): readonly OwnedNumber[] {
  return directoryOf(bot).byTenant.get(tenantId) ?? [];
}

/** The one tenant that has this bot's numbers in the account, or else the bot's owner. */
export function tenantOfAccount(bot: WhatsAppBot, businessAccountId: string | undefined): string {
  const [tenant, another] = directoryOf(bot).tenantsByAccount.get(businessAccountId) ?? [];
  return tenant !== undefined && another === undefined ? tenant : bot.tenant;
}

/** News of an account that tenants share, on any bots, goes to the bot's owner, so that none learns about another. */
export function hearerOfAccount(bot: WhatsAppBot, businessAccountId: string | undefined): string {
  const isShared = businessAccountId !== undefined && bot.sharedAccountIds?.includes(businessAccountId);
  return isShared ? bot.tenant : tenantOfAccount(bot, businessAccountId);
}
