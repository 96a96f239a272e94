import { Injectable } from '@nestjs/common';
import { findNumber } from '#channels';
import { MINUTE_MS, type TemplateAnswer, type TemplateQuestion } from '#contracts';
import { LiveConfig } from '#tenancy';
import { Chores } from '../chores/chores.js';
import { accountsOf, type BusinessAccount } from '../whatsapp/business-accounts.js';
import { AuthorsRepository } from './authors.repository.js';
import { TEMPLATE_SYNC } from './template-sync.js';
import { TemplatesRepository } from './templates.repository.js';

/** The sender waits 3 s for its answer. */
const SYNC_WAIT_MS = 2000;

/** Answers the sender's questions about a template, as the tenant of the sending number may see it. */
@Injectable()
export class TemplateLookup {
  constructor(
    private readonly config: LiveConfig,
    private readonly chores: Chores,
    private readonly templates: TemplatesRepository,
    private readonly authors: AuthorsRepository,
  ) {}

  async answer({
    bot_id,
    phone_number_id,
    name,
    language,
    current,
  }: TemplateQuestion): Promise<TemplateAnswer> {
    const bot = this.config.bot(bot_id);
    const number = bot?.channel === 'whatsapp' ? findNumber(bot, phone_number_id) : undefined;
    const account = accountsOf(bot).get(number?.business_account_id ?? '');
    if (!number || !account) return { kind: 'unknown' };

    if (current && !(await this.makeCurrent(account))) {
      // Meta would send another tenant's template, so that much is never left to it.
      const author = (await this.authors.authorOf(account.id, name)) ?? number.tenant;
      return author === number.tenant ? { kind: 'unknown' } : { kind: 'missing', languages: [] };
    }
    const named = await this.templates.find({
      viewer: { tenantId: number.tenant, isForMessage: true, accounts: [account] },
      name,
    });
    const found = named.find((template) => template.language === language);
    if (!found) return { kind: 'missing', languages: named.map((template) => template.language).sort() };
    const { status, reason, category, components } = found;
    return { kind: 'found', template: { status, reason, category, components } };
  }

  /** Once the account's allowance of calls is spent, a sync of the last minute has to do. */
  private async makeCurrent({ bot, id }: BusinessAccount): Promise<boolean> {
    const sync = await this.chores.refresh(
      { kind: TEMPLATE_SYNC, botId: bot.id, subject: id },
      'paced',
      SYNC_WAIT_MS,
    );
    if (!sync?.ranAt || sync.trouble) return false;
    return sync.fresh || (sync.dueInMs > 0 && Date.now() - sync.ranAt.getTime() < MINUTE_MS);
  }
}
