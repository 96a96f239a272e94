import { Injectable } from '@nestjs/common';
import { adapterFor } from '#channels';
import type { Bot, OutboundMessage } from '#contracts';
import type { Admission, Obstacle, Processor, Terms, Wait } from '#lanes';
import { TenantTerms } from '#quotas';
import { LiveConfig, mayUseBot } from '#tenancy';
import { Clearance, needsClearance } from '../chats/clearance.js';
import { NOT_OWN, Ownership } from '../chats/ownership.js';
import { Pacer } from '../limits/pacer.js';
import { PressNotice } from '../reminders/press-notice.js';
import { mayBeInsistedOn, Withdrawals } from '../reminders/withdrawals.js';
import { Aftermath, RATE_LIMIT, type Step } from './aftermath.js';
import { Courier } from './courier.js';
import { mayMeetPlaceholder, Placeholders } from './placeholders.js';
import { type Errand, gateOf } from './plan.js';
import { Planner } from './planner.js';
import { SendAttempt, type SendJob, type SendJobOutcome } from './send-attempt.js';
import type { SendNotes } from './send-notes.js';
import { Timing } from './timing.js';

const TURN: Wait = { kind: 'turn' };

/** Most replies need nothing looked up. */
function mayBeStopped(attempt: SendAttempt): boolean {
  return attempt.message.unless !== undefined || needsClearance(attempt) || mayBeInsistedOn(attempt);
}

/** Sends the next part of the message at the head of a chat's lane. */
@Injectable()
export class SendProcessor implements Processor<OutboundMessage, SendNotes> {
  constructor(
    private readonly config: LiveConfig,
    private readonly pacer: Pacer,
    private readonly timing: Timing,
    private readonly clearance: Clearance,
    private readonly ownership: Ownership,
    private readonly courier: Courier,
    private readonly aftermath: Aftermath,
    private readonly terms: TenantTerms,
    private readonly notice: PressNotice,
    private readonly withdrawals: Withdrawals,
    private readonly placeholders: Placeholders,
    private readonly planner: Planner,
  ) {
    config.onChange(() => aftermath.breakers.probeAllNow((id) => config.bot(id)));
  }

  admit(gate: string, bulk?: boolean): Admission {
    if (!this.config.loaded) return { room: 0 };
    const paced = this.pacer.admit(gate, bulk);
    const guarded = this.aftermath.breakers.find(gate)?.admit();
    return guarded && guarded.room < paced.room ? guarded : paced;
  }

  obstacleAt(gate: string): Obstacle | undefined {
    return this.aftermath.obstacleAt(gate) ?? (this.pacer.isLimiting(gate) ? RATE_LIMIT : undefined);
  }

  rateAt(gate: string): number {
    return this.pacer.rateAt(gate);
  }

  termsOf(tenantId: string): Terms | undefined {
    return this.terms.of(tenantId);
  }

  async run(job: SendJob): Promise<SendJobOutcome> {
    const message = job.parcel.body;
    const attempt = new SendAttempt(job, this.config.tenant(message.tenant_id));
    // One that is doomed already has only its apology left to send.
    if (job.refusal && !attempt.progress.doom) return attempt.fail(job.refusal, []);
    // First, so that what is not to be sent now does not use up a breaker's probe.
    const untimely = this.timing.check(attempt);
    if (untimely) return untimely;

    const bot = await this.config.find(() => this.botOf(message));
    if (!bot) {
      const detail = `${message.tenant_id} no longer has the ${message.channel} bot ${message.bot_id}`;
      return attempt.refuse({ reason: 'unknown_bot', detail });
    }
    const untried = this.aftermath.giveUpUntried(attempt, bot);
    if (untried) return untried;
    this.aftermath.breakers.find(job.gate)?.noteStart();

    const stop = mayBeStopped(attempt) && (await this.pacer.whileLooking(job.gate, this.clear(attempt, bot)));
    if (stop) return stop;
    // Only now, since a fallback template may have buttons where the message had none.
    if (this.notice.isDueFor(attempt.message))
      await this.pacer.whileLooking(job.gate, this.notice.give(message.tenant_id));
    return this.send(attempt, bot);
  }

  private botOf({ bot_id, tenant_id, channel }: OutboundMessage): Bot | undefined {
    const bot = this.config.bot(bot_id);
    return bot?.channel === channel && mayUseBot(tenant_id, bot) ? bot : undefined;
  }

  private async clear(attempt: SendAttempt, bot: Bot): Promise<SendJobOutcome | undefined> {
    const { unless } = attempt.message;
    if (unless !== undefined) {
      const cause = { reason: 'answered', detail: 'the query had an answer already' };
      return (await this.timing.isSuperseded(unless)) ? attempt.drop('cancelled', cause) : undefined;
    }
    const withdrawal = await this.withdrawals.insistedOn(attempt);
    if (withdrawal) return attempt.drop('cancelled', withdrawal);
    const hindrance = needsClearance(attempt) ? await this.clearance.check(attempt, bot) : undefined;
    return (
      hindrance &&
      ('refusal' in hindrance ? attempt.refuse(hindrance.refusal) : attempt.wait(hindrance.waitMs, TURN))
    );
  }

  private async send(attempt: SendAttempt, bot: Bot): Promise<SendJobOutcome> {
    const { job, message, progress, part } = attempt;
    const planning = this.planner.plan(message, bot, progress.concessions);
    const plan = planning instanceof Promise ? await planning : planning;
    if ('waitMs' in plan) return attempt.wait(plan.waitMs, TURN);
    if (!plan.ok) return attempt.refuse(plan);
    const dismissal = mayMeetPlaceholder(attempt)
      ? await this.pacer.whileLooking(job.gate, this.placeholders.dismissalBefore(attempt, bot))
      : undefined;
    if (dismissal && !dismissal.ok) return attempt.refuse(dismissal);
    const errand: Errand | undefined = dismissal ?? plan.errands[part];
    if (!errand) {
      return part === 0
        ? attempt.drop('cancelled', { reason: 'not_shown', detail: `${bot.channel} has nothing of the kind` })
        : attempt.refuse({ reason: 'nothing_to_send', detail: '"parts_sent" covers the whole message' });
    }

    const { request, limits, chatIds = [] } = errand;
    const step: Step = { attempt, bot, request, isLast: part === plan.errands.length - 1, restMs: 0 };
    if (attempt.isInDoubt && !request.repeatable) {
      const settled = await this.aftermath.resume(step);
      if (settled) return settled;
    }
    if (attempt.isInDoubt) progress.wasInDoubt = true;
    attempt.isInDoubt = false;
    const gate = gateOf(bot.id, limits.bot.key);
    if (gate !== job.gate) return attempt.wait(0, TURN, gate);

    const { sharing } = adapterFor(bot.channel);
    if (sharing?.isShared(bot)) {
      const owner = await this.pacer.whileLooking(gate, this.ownership.check(message, bot, chatIds));
      if (owner === 'foreign') return attempt.refuse(NOT_OWN);
      if (owner !== 'own') return this.locate(step, sharing.locate(bot, owner.unknown), owner.unknown);
    }

    const trip = await this.courier.run(attempt, bot, errand);
    if ('waitMs' in trip)
      return request.expendable ? this.aftermath.skip(step) : attempt.wait(trip.waitMs, RATE_LIMIT);
    const { outcome, restMs } = trip;
    if (outcome.kind === 'unconfirmed' && !dismissal && !request.expendable) progress.wasInDoubt = true;
    if (!dismissal || outcome.kind !== 'sent') return this.aftermath.follow({ ...step, restMs }, outcome);
    // It is no part of the message, whose parts must count the same in a replay.
    progress.dismissedPlaceholder = true;
    return attempt.wait(restMs, TURN);
  }

  /** Spends this claim on asking where a chat lies. */
  private async locate(step: Step, errand: Errand, chatId: string): Promise<SendJobOutcome> {
    const { attempt, bot } = step;
    const trip = await this.courier.run(attempt, bot, errand);
    if ('waitMs' in trip) return attempt.wait(trip.waitMs, RATE_LIMIT);
    const { outcome, restMs } = trip;
    if (outcome.kind === 'rejected') return attempt.refuse(NOT_OWN);
    if (outcome.kind !== 'sent')
      return this.aftermath.follow({ ...step, request: errand.request, restMs }, outcome);
    await this.ownership.learn(attempt.message, chatId, outcome.result);
    return attempt.wait(0, TURN);
  }
}
