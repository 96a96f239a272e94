import { Injectable } from '@nestjs/common';
import type { AccountAccess } from '#channels';
import { Refusal } from '#service';
import { LiveConfig } from '#tenancy';
import { accessOf, accountsOf, type BusinessAccount } from '../whatsapp/business-accounts.js';
import type { TemplateFilter } from './templates.repository.js';

export interface AccountChoice {
  tenant_id?: string;
  bot_id?: string;
  business_account_id?: string;
}

export interface ReachedAccount {
  account: BusinessAccount;
  access: AccountAccess;
}

/** Finds the business accounts that a request means. A tenant reaches those in which it has a number. */
@Injectable()
export class TemplateAccounts {
  constructor(private readonly config: LiveConfig) {}

  /** Without a tenant it is the operator who looks, and sees all. */
  async viewerOf(tenantId: string | undefined): Promise<TemplateFilter['viewer']> {
    if (tenantId === undefined) return undefined;
    await this.config.find(() => this.config.tenant(tenantId));
    return { tenantId, accounts: this.matching({ tenant_id: tenantId }).map(({ account }) => account) };
  }

  async theOne(choice: AccountChoice): Promise<ReachedAccount> {
    const reached = await this.config.find(() => this.matching(choice)[0]);
    if (!reached)
      throw new Refusal(
        'not_found',
        'the tenant has no WhatsApp number with such a business_account_id in its configuration',
      );
    const other = this.matching(choice)[1]?.account;
    if (!other) return reached;
    const key = other.id === reached.account.id ? 'bot_id' : 'business_account_id';
    throw Refusal.invalid([{ path: [key], message: 'is required, since the tenant has several' }]);
  }

  isShared({ id }: BusinessAccount, tenantId: string): boolean {
    return this.matching({ business_account_id: id }).some(({ account }) =>
      account.numbers.some(({ tenant }) => tenant !== tenantId),
    );
  }

  /** Through another bot, where that tenant is a steward too. */
  isSharedElsewhere({ bot, id }: BusinessAccount, tenantId: string): boolean {
    return this.matching({ business_account_id: id }).some(
      ({ account }) => account.bot.id !== bot.id && account.numbers.some(({ tenant }) => tenant !== tenantId),
    );
  }

  /** The ids of the accounts in which any other tenant has a number. */
  ofOthersThan(tenantId: string): string[] {
    return this.matching({})
      .filter(({ account }) => account.numbers.some(({ tenant }) => tenant !== tenantId))
      .map(({ account }) => account.id);
  }

  private matching({ tenant_id, bot_id, business_account_id }: AccountChoice): ReachedAccount[] {
    return [...this.config.bots]
      .filter(({ id }) => id === (bot_id ?? id))
      .flatMap((bot) => [...accountsOf(bot).values()])
      .filter(({ id }) => id === (business_account_id ?? id))
      .flatMap((account) => {
        const access = accessOf(account, tenant_id);
        return access ? [{ account, access }] : [];
      });
  }
}
