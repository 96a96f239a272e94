import { Injectable } from '@nestjs/common';
import { type Arrival, Broker } from '#broker';
import { readAccountNews } from '#channels';
import { type AccountNotice, accountNoticeSchema, check, formatProblems, type Shipment } from '#contracts';
import { UnstorableError } from '#database';
import { bury, buryUnreadable } from '#lanes';
import { LiveConfig } from '#tenancy';
import { Chores } from '../chores/chores.js';
import { TEMPLATE_SYNC } from '../templates/template-sync.js';
import { TemplatesRepository } from '../templates/templates.repository.js';
import { accountsOf } from './business-accounts.js';
import { NUMBER_WATCH } from './number-watch.js';

const STAGE = 'tenant-config';
const CONFIRM_TIMEOUT_MS = 4000;

/** Follows news of business accounts. Following a notice twice, or late, changes nothing. */
@Injectable()
export class AccountNotices {
  constructor(
    private readonly config: LiveConfig,
    private readonly broker: Broker,
    private readonly chores: Chores,
    private readonly templates: TemplatesRepository,
  ) {}

  /** The batch is acknowledged only after its dead letters are confirmed, so they need no outbox. */
  async accept(arrivals: Arrival[]): Promise<void> {
    const letters: string[] = [];
    for (const arrival of arrivals) {
      const letter = await this.followOrBury(arrival);
      if (letter) letters.push(JSON.stringify(letter.parcel));
    }
    if (letters.length > 0)
      await this.broker.publisher.publish('relevo.dead', 0, letters, CONFIRM_TIMEOUT_MS);
  }

  private async followOrBury(arrival: Arrival): Promise<Shipment | undefined> {
    if (!arrival.parcel) return buryUnreadable(STAGE, arrival.text, arrival.fault);
    const notice = check(accountNoticeSchema, arrival.parcel.body);
    if (!notice.ok)
      return bury(STAGE, arrival.parcel, {
        reason: 'invalid_payload',
        detail: formatProblems(notice.problems),
      });
    try {
      await this.follow(notice.value);
      return undefined;
    } catch (error) {
      if (!(error instanceof UnstorableError)) throw error;
      return bury(STAGE, arrival.parcel, { reason: 'unstorable', detail: error.message });
    }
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
