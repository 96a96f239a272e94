import { Inject, Injectable } from '@nestjs/common';
import { adapterFor } from '#channels';
import {
  type BroadcastOffer,
  type BroadcastReview,
  chunksOf,
  type MessageFate,
  type OfferAnswer,
  type ReviewAnswer,
  WITHDRAWN,
} from '#contracts';
import { type Ending, jobOf, Lanes } from '#lanes';
import { TenantTerms } from '#quotas';
import { SETTINGS, type Settings } from '#settings';
import { LiveConfig } from '#tenancy';
import { Allowances } from '../limits/allowances.js';
import { tollOf } from '../quotas/toll.js';
import { placementOf } from '../sending/plan.js';
import { hadUnclearAnswer, readNotes } from '../sending/send-notes.js';
import { type Offered, OfferedRepository } from './offered.repository.js';

/** A full backlog turns the tenant's users away, so a broadcast stays well short of filling it. */
const SHARE_OF_BACKLOG = 0.25;

const WITHDRAWALS_PER_STATEMENT = 500;

function fateOf({ id, ending }: Offered): MessageFate {
  if (ending === null) return { id, status: 'absent' };
  const { status, reason, detail } = JSON.parse(ending) as Ending;
  return { id, status, reason, detail };
}

/** The job with the ending of its withdrawal. Nothing for one that is partly sent or was interrupted: it has to finish. */
function asWithdrawn(job: Offered): Offered | undefined {
  const progress = readNotes(job.progress);
  if (progress.interrupted || progress.sent.length > 0) return undefined;
  const ending = {
    version: 1,
    status: 'cancelled',
    reason: WITHDRAWN,
    detail: 'its broadcast was paused or cancelled, or its tenant suspended',
    errors: progress.failures,
    maybe_duplicated: progress.maybeDuplicated,
    maybe_sent: hadUnclearAnswer(progress) || undefined,
  };
  return { ...job, ending: JSON.stringify(ending) };
}

/** The way into the lanes for a broadcast's messages, and back out of them. */
@Injectable()
export class BroadcastIntake {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly config: LiveConfig,
    private readonly terms: TenantTerms,
    private readonly allowances: Allowances,
    private readonly lanes: Lanes,
    private readonly offered: OfferedRepository,
  ) {}

  /** What is over quota is not stored at all, so that the broadcast can go on from there. */
  async accept({ parcels }: BroadcastOffer): Promise<OfferAnswer> {
    await this.terms.known();
    const jobs = parcels.map((parcel) => {
      const { body } = parcel;
      const placement = placementOf(body, this.config.bot(body.bot_id));
      const line = { ...placement, ...tollOf(body, 'reject'), tenantId: body.tenant_id, bulk: true };
      return jobOf(parcel, JSON.stringify(parcel), line);
    });
    const acceptances = await this.lanes.intake.enqueue(jobs);
    return { over_quota: acceptances.find((acceptance) => typeof acceptance === 'string') };
  }

  async review(review: BroadcastReview): Promise<ReviewAnswer> {
    await this.terms.known();
    const { tenant_id, messages } = review;
    const found = messages.length === 0 ? [] : await this.offered.find(review);
    const waits = ({ lane, ending }: Offered): boolean => lane !== null && ending === null;
    const withdrawn = await this.withdraw(tenant_id, found.filter(waits));
    const share = Math.ceil(this.settings.RELEVO_TENANT_BACKLOG * SHARE_OF_BACKLOG);
    return {
      fates: [...found.filter((job) => !waits(job)), ...withdrawn].map(fateOf),
      per_second: this.rateFor(review),
      backlog_room: this.lanes.backlog.isFull(tenant_id) ? 0 : share,
    };
  }

  private async withdraw(tenantId: string, waiting: Offered[]): Promise<Offered[]> {
    const jobs = waiting.flatMap((job) => asWithdrawn(job) ?? []);
    const ids = new Set<string>();
    for (const some of chunksOf(jobs, WITHDRAWALS_PER_STATEMENT)) {
      for (const id of await this.offered.withdraw(tenantId, some)) ids.add(id);
    }
    return jobs.filter(({ id }) => ids.has(id));
  }

  private rateFor({ tenant_id, bot_id, account_id }: BroadcastReview): number {
    const bot = this.config.bot(bot_id);
    if (!bot) return 0;
    const limits = adapterFor(bot.channel).limits(bot, { chat_id: '', account_id });
    const { perSecond = Number.MAX_SAFE_INTEGER } = this.allowances.adjust(bot, limits).bot;
    return Math.min(perSecond, this.terms.of(tenant_id)?.per_second ?? Infinity);
  }
}
