import { Injectable } from '@nestjs/common';
import { adapterFor, type SendLimits } from '#channels';
import type { Bot, FactsNote } from '#contracts';
import { RateLimiter } from '#rate-limit';
import { AccountFacts } from '../accounts/account-facts.js';
import { botRulesOf } from './send-rules.js';

/** What an account may send, as far as the platform has said, and what its inbound messages take of that. */
@Injectable()
export class Allowances {
  constructor(
    private readonly accounts: AccountFacts,
    private readonly limiter: RateLimiter,
  ) {}

  /** A rate in the configuration outranks a number's throughput level. */
  adjust(bot: Bot, limits: SendLimits): SendLimits {
    const isOpenToLevel = bot.channel === 'whatsapp' && bot.limits.per_second === undefined;
    const perSecond = isOpenToLevel ? this.accounts.perSecondOf(bot.id, limits.bot.key) : undefined;
    return perSecond === undefined ? limits : { ...limits, bot: { ...limits.bot, perSecond } };
  }

  async noteInbound(bot: Bot | undefined, { id, spent }: FactsNote): Promise<void> {
    if (!bot || !spent) return;
    const limits = adapterFor(bot.channel).limits(bot, { chat_id: '', account_id: spent.account_id });
    const { window } = botRulesOf(bot.id, this.adjust(bot, limits).bot);
    const agoMs = Math.max(0, Date.now() - spent.at_ms);
    if (window && agoMs < window.windowMs)
      await this.limiter.apply({ op: 'postpone', ticket: id, rule: window, agoMs });
  }
}
