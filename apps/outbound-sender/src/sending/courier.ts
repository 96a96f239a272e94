import { Injectable } from '@nestjs/common';
import { adapterFor, type PlatformRequest, type SendOutcome } from '#channels';
import { type Bot, isRecord } from '#contracts';
import { endCall, PlatformClient } from '#egress';
import { SpanKind } from '#telemetry';
import { Allowances } from '../limits/allowances.js';
import { FairShares } from '../limits/fair-shares.js';
import { InvalidRequests, invalidRequestsPause } from '../limits/invalid-requests.js';
import { Pacer, type Slot } from '../limits/pacer.js';
import { type BucketUse, RouteBuckets } from '../limits/route-buckets.js';
import { TurnGiver } from '../proxy/turns/turn-giver.js';
import { expiryOf } from '../reminders/expiry.js';
import { Files, needsFetching } from './files.js';
import { outcomeOf } from './outcomes.js';
import type { Errand } from './plan.js';
import type { SendAttempt } from './send-attempt.js';
import { limiterWait, measureRequest } from './send-metrics.js';

/** A file is in memory from its download to the end of its upload. */
const TRANSFERS_MAX = 6;
const TRANSFER_RETRY_MS = 250;

/** What the platform said and how long the lane should then rest, or how long to wait before asking at all. */
export type Trip = { outcome: SendOutcome; restMs: number } | { waitMs: number };

function useOf({ message }: SendAttempt, bot: Bot, request: PlatformRequest): BucketUse {
  return { bot, request, isContended: message.call !== undefined };
}

/** Takes one request to the platform, within its limits. */
@Injectable()
export class Courier {
  private readonly transfers = new FairShares(TRANSFERS_MAX, TRANSFERS_MAX);

  constructor(
    private readonly pacer: Pacer,
    private readonly allowances: Allowances,
    private readonly invalidRequests: InvalidRequests,
    private readonly buckets: RouteBuckets,
    private readonly platforms: PlatformClient,
    private readonly files: Files,
    private readonly turns: TurnGiver,
  ) {
    platforms.callFromOwnThread();
  }

  run(attempt: SendAttempt, bot: Bot, errand: Errand): Trip | Promise<Trip> {
    const { proxied, tenant_id } = attempt.message;
    const handBackMs = proxied && this.turns.handBackMs(proxied.holder);
    if (handBackMs) return { waitMs: handBackMs };
    if (!needsFetching(errand.request)) return this.go(attempt, bot, errand);
    if (!this.transfers.take(tenant_id)) return { waitMs: TRANSFER_RETRY_MS };
    return this.go(attempt, bot, errand).finally(() => this.transfers.release(tenant_id));
  }

  private async go(attempt: SendAttempt, bot: Bot, errand: Errand): Promise<Trip> {
    const slot = await this.awaitSlot(attempt, bot, errand);
    if ('waitMs' in slot) return slot;
    // Its time may have run out while it waited for the slot, and it then ends instead of waiting.
    if (!attempt.job.leaseHeld() || expiryOf(attempt.message, Date.now())) return { waitMs: 0 };

    const { request } = errand;
    const startedAtMs = performance.now();
    const outcome = await (request.upload
      ? this.uploadAndSend(attempt, bot, slot, request, request.upload)
      : this.send(attempt, bot, slot, request));
    const restMs = await this.pacer.noteAnswer(slot, outcome, performance.now() - startedAtMs);
    // A call may act on another chat than its lane's, and the limiter holds that chat's pace by itself.
    return { outcome, restMs: attempt.message.call && outcome.kind !== 'throttled' ? 0 : restMs };
  }

  private async awaitSlot(
    attempt: SendAttempt,
    bot: Bot,
    { request, limits }: Errand,
  ): Promise<Slot | { waitMs: number }> {
    const { job, message } = attempt;
    const { tenant_id, channel } = message;
    const { weight = 1, expendable = false } = request;
    const rules = this.buckets.rulesFor(useOf(attempt, bot, request));
    if (adapterFor(channel).isInvalidRequest) rules.push(invalidRequestsPause(tenant_id, job.gate));
    const waiting = job.span.child({ name: 'wait for rate limit', kind: SpanKind.INTERNAL });
    const askedAtMs = performance.now();
    const slot = await this.pacer.awaitSlot(job.gate, bot.id, this.allowances.adjust(bot, limits), {
      weight,
      expendable,
      bulk: message.broadcast_id !== undefined,
      rules,
    });
    waiting.end();
    limiterWait.observeMs({ tenant_id, channel }, 'waitMs' in slot ? slot.waitMs : slot.atMs - askedAtMs);
    return slot;
  }

  private async uploadAndSend(
    attempt: SendAttempt,
    bot: Bot,
    slot: Slot,
    request: PlatformRequest,
    upload: NonNullable<PlatformRequest['upload']>,
  ): Promise<SendOutcome> {
    const outcome = await this.send(attempt, bot, slot, upload.request);
    // An upload shows nothing to anyone, so there is no harm in repeating it.
    if (outcome.kind === 'unconfirmed') return { ...outcome, kind: 'failed' };
    if (outcome.kind !== 'sent') return outcome;
    const id = isRecord(outcome.result) ? outcome.result.id : undefined;
    return typeof id === 'string'
      ? this.send(attempt, bot, slot, { ...request, body: upload.bodyWith(id) })
      : { kind: 'failed', reason: 'unreadable_answer', detail: 'the answer to an upload has no id' };
  }

  private async send(
    attempt: SendAttempt,
    bot: Bot,
    slot: Slot,
    request: PlatformRequest,
  ): Promise<SendOutcome> {
    const { message, progress, job, part } = attempt;
    const { tenant_id, bot_id, channel } = message;
    const form = request.form && (await this.files.fill(request.form, tenant_id));
    if (form && !(form instanceof FormData)) return form;

    const span = job.span.child({
      name: `call ${channel}`,
      kind: SpanKind.CLIENT,
      attributes: { bot_id, channel, part },
    });
    const startedAtMs = performance.now();
    const report = message.proxied && (await this.turns.give(message.id, message.proxied.holder));
    const result = report?.result ?? (await this.platforms.call(bot, request, { form }));
    const outcome =
      report?.outcome ??
      outcomeOf(result, { message, request, nowMs: Date.now(), throttles: progress.throttles });
    endCall(span, { method: request.method, url: this.platforms.rootOf(bot) }, result);
    measureRequest(message, outcome, performance.now() - startedAtMs);

    if (result.kind !== 'answered') return outcome;
    await this.buckets.noteAnswer(useOf(attempt, bot, request), slot.ticket, result, outcome);
    if (adapterFor(channel).isInvalidRequest?.(result)) await this.invalidRequests.note(tenant_id, job.gate);
    return outcome;
  }
}
