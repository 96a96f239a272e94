import { type AccountAccess, tenantOfAccount } from '#channels';
import { type Bot, memoized, type WhatsAppBot } from '#contracts';

/** A business account, as one bot reaches it. */
export interface BusinessAccount {
  bot: WhatsAppBot;
  id: string;
  /** The tenant of what no tenant created: its only one, or the bot's owner when several share it. */
  stewardId: string;
  numbers: (AccountAccess & { phone_number_id: string; tenant: string })[];
}

const gatherAccounts = memoized((bot: WhatsAppBot): Map<string, BusinessAccount> => {
  const accounts = new Map<string, BusinessAccount>();
  for (const { business_account_id: id, tenant = bot.tenant, ...number } of bot.numbers) {
    if (id === undefined) continue;
    const account = accounts.get(id) ?? { bot, id, stewardId: tenantOfAccount(bot, id), numbers: [] };
    account.numbers.push({ ...number, business_account_id: id, tenant });
    accounts.set(id, account);
  }
  return accounts;
});

export function accountsOf(bot: Bot | undefined): ReadonlyMap<string, BusinessAccount> {
  return bot?.channel === 'whatsapp' ? gatherAccounts(bot) : new Map();
}

/** The token of the tenant's own number in the account, or without a tenant, any. */
export function accessOf({ numbers }: BusinessAccount, tenantId?: string): AccountAccess | undefined {
  return numbers.find(({ tenant }) => tenant === (tenantId ?? tenant));
}
