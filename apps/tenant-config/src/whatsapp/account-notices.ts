import { Injectable } from '@nestjs/common';
import type { Arrival } from '#broker';
import { readAccountNews } from '#channels';
import { type AccountNotice, accountNoticeSchema, groupBy, type WhatsAppBot } from '#contracts';
import { LiveConfig } from '#tenancy';
import { Chores } from '../chores/chores.js';
import { Intake } from '../intake.js';
import { TEMPLATE_SYNC } from '../templates/template-sync.js';
import { TemplatesRepository } from '../templates/templates.repository.js';
import { accountsOf } from './business-accounts.js';
import { NUMBER_WATCH } from './number-watch.js';

/** Each takes a commit, for which other bots' news waits. A sync finds the rest. */
const CHANGES_AT_ONCE = 10;

/** Follows news of business accounts. Following a notice twice, or late, changes nothing. */
@Injectable()
export class AccountNotices {
  constructor(
    private readonly config: LiveConfig,
    private readonly intake: Intake,
    private readonly chores: Chores,
    private readonly templates: TemplatesRepository,
  ) {}

  accept(arrivals: Arrival[]): Promise<void> {
    return this.intake.take(arrivals, accountNoticeSchema, async (notices) => {
      for (const [botId, own] of groupBy(notices, ({ bot_id }) => bot_id)) {
        const bot = await this.config.find(() => this.config.bot(botId));
        if (bot?.channel === 'whatsapp') await this.follow(bot, own);
      }
    });
  }

  private async follow(bot: WhatsAppBot, notices: AccountNotice[]): Promise<void> {
    const accounts = accountsOf(bot);
    const [toWatch, toSync] = [new Set<string>(), new Set<string>()];
    let changes = 0;
    for (const { business_account_id, field, value, at } of notices) {
      const news = readAccountNews(field, value);
      if (news.about === 'numbers') toWatch.add(business_account_id);
      const account = accounts.get(business_account_id);
      if (!account || news.about === 'numbers' || news.about === 'nothing') continue;
      const isSettled =
        news.about === 'template' &&
        (changes += 1) <= CHANGES_AT_ONCE &&
        (await this.templates.change(account, news.change, at));
      if (!isSettled) toSync.add(account.id);
    }

    if (toSync.size > 0) await this.chores.hasten(TEMPLATE_SYNC, bot.id, 'paced', [...toSync]);
    if (toWatch.size === 0) return;
    // The webhook names a number only as it is dialled, and one that is listed with no account may be in any.
    const numbers = bot.numbers.filter(({ business_account_id: id }) => id === undefined || toWatch.has(id));
    await this.chores.hasten(
      NUMBER_WATCH,
      bot.id,
      'paced',
      numbers.map(({ phone_number_id }) => phone_number_id),
    );
  }
}
