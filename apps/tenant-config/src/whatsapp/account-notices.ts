import { Injectable } from '@nestjs/common';
import type { Arrival } from '#broker';
import { readAccountNews } from '#channels';
import { type AccountNotice, accountNoticeSchema } from '#contracts';
import { LiveConfig } from '#tenancy';
import { Chores } from '../chores/chores.js';
import { Intake } from '../intake.js';
import { TEMPLATE_SYNC } from '../templates/template-sync.js';
import { TemplatesRepository } from '../templates/templates.repository.js';
import { accountsOf } from './business-accounts.js';
import { NUMBER_WATCH } from './number-watch.js';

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
      for (const notice of notices) await this.follow(notice);
    });
  }

  private async follow({ bot_id, business_account_id, field, value, at }: AccountNotice): Promise<void> {
    const bot = await this.config.find(() => this.config.bot(bot_id));
    if (bot?.channel !== 'whatsapp') return;
    const news = readAccountNews(field, value);
    if (news.about === 'numbers') {
      // The webhook names a number only as it is dialled, and one that is listed with no account may be in this one.
      const numbers = bot.numbers.filter(
        (number) => (number.business_account_id ?? business_account_id) === business_account_id,
      );
      await this.chores.hasten(
        NUMBER_WATCH,
        bot.id,
        'paced',
        numbers.map(({ phone_number_id }) => phone_number_id),
      );
      return;
    }
    const account = accountsOf(bot).get(business_account_id);
    if (!account || news.about === 'nothing') return;
    const isSettled = news.about === 'template' && (await this.templates.change(account, news.change, at));
    if (!isSettled) await this.chores.hasten(TEMPLATE_SYNC, bot.id, 'paced', [account.id]);
  }
}
