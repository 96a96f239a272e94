import { Injectable } from '@nestjs/common';
import { adapterFor, type PlatformRequest } from '#channels';
import type { Bot, Cause, OutboundMessage } from '#contracts';
import { endCall, PlatformClient } from '#egress';
import { type Admission, Breakers, judge, type Obstacle, type Processor, type Wait } from '#lanes';
import { createLog, SpanKind } from '#telemetry';
import { LiveConfig, mayUseBot } from '#tenancy';
import { Pacer, type Slot } from '../limits/pacer.js';
import { gateOf } from './gate.js';
import { type FailedSend, outcomeOf, setbackOf } from './outcomes.js';
import { SendAttempt, type SendJob, type SendJobOutcome, type SendNotes } from './send-attempt.js';
import { limiterWait, measureRequest } from './send-metrics.js';

/** A message that grew old in a long backlog should not die of one 429. */
const THROTTLES_TO_GIVE_UP = 3;

const TURN: Wait = { kind: 'turn' };
const RATE_LIMIT: Wait = { kind: 'rate limit' };

const log = createLog('outbound-sender');

function unknownOutcome(detail: string): Cause {
  return { reason: 'unknown_outcome', detail: `the message may have arrived: ${detail}` };
}

/** Sends the next part of the message at the head of a chat's lane. */
@Injectable()
export class SendProcessor implements Processor<OutboundMessage, never, SendNotes> {
  private readonly breakers = new Breakers('outbound-sender');
  /** Gates whose latest failure was a refusal of their credentials. */
  private readonly unauthorized = new Set<string>();

  constructor(
    private readonly config: LiveConfig,
    private readonly pacer: Pacer,
    private readonly platforms: PlatformClient,
  ) {
    config.onChange(() => this.breakers.probeAllNow());
  }

  admit(gate: string): Admission {
    if (!this.config.loaded) return { room: 0 };
    const paced = this.pacer.admit(gate);
    const guarded = this.breakers.find(gate)?.admit();
    return guarded && guarded.room < paced.room ? guarded : paced;
  }

  obstacleAt(gate: string): Obstacle | undefined {
    const outage = this.breakers.obstacleAt(gate);
    if (outage) return { ...outage, isSuspension: this.unauthorized.has(gate) };
    return this.pacer.isLimiting(gate) ? RATE_LIMIT : undefined;
  }

  rateAt(gate: string): number {
    return this.pacer.rateAt(gate);
  }

  async run(job: SendJob): Promise<SendJobOutcome> {
    this.breakers.find(job.gate)?.noteStart();
    const attempt = new SendAttempt(job);
    const { message } = attempt;
    const bot = await this.config.find(() => this.botOf(message));
    if (!bot) {
      return attempt.refuse({
        reason: 'unknown_bot',
        detail: `${message.tenant_id} no longer has the ${message.channel} bot ${message.bot_id}`,
      });
    }

    const adapter = adapterFor(bot.channel);
    if (message.call) return attempt.refuse({ reason: 'invalid_payload', detail: 'a call is not a message' });
    const rendering = adapter.render(bot, message, { nowMs: Date.now(), concessions: [] });
    if (!rendering.ok) return attempt.refuse(rendering);
    const request = rendering.requests[attempt.part];
    if (!request)
      return attempt.refuse({ reason: 'nothing_to_send', detail: '"parts_sent" covers the whole message' });

    if (job.interrupted && !request.repeatable) {
      if (bot.on_unknown_outcome === 'dead_letter')
        return attempt.refuse(unknownOutcome('its sender stopped mid-attempt'));
      attempt.noteResend();
    }
    const gate = gateOf(message, bot);
    if (gate !== job.gate) return attempt.wait(0, TURN, gate);

    const slot = await this.awaitSlot(job, bot);
    if ('waitMs' in slot) return attempt.wait(slot.waitMs, RATE_LIMIT);
    if (!job.leaseHeld()) return attempt.wait(0, TURN);
    return this.send(attempt, bot, request, slot, rendering.requests.length);
  }

  private async awaitSlot({ gate, parcel, span }: SendJob, bot: Bot): Promise<Slot | { waitMs: number }> {
    const { tenant_id, channel, to } = parcel.body;
    const waiting = span.child({ name: 'wait for rate limit', kind: SpanKind.INTERNAL });
    const askedAtMs = performance.now();
    const slot = await this.pacer.awaitSlot(gate, bot.id, adapterFor(channel).limits(bot, to));
    waiting.end();
    limiterWait.observeMs({ tenant_id, channel }, 'waitMs' in slot ? slot.waitMs : slot.atMs - askedAtMs);
    return slot;
  }

  private botOf({ bot_id, tenant_id, channel }: OutboundMessage): Bot | undefined {
    const bot = this.config.bot(bot_id);
    return bot?.channel === channel && mayUseBot(tenant_id, bot) ? bot : undefined;
  }

  private async send(
    attempt: SendAttempt,
    bot: Bot,
    request: PlatformRequest,
    slot: Slot,
    parts: number,
  ): Promise<SendJobOutcome> {
    const { message, progress, job } = attempt;
    const { id, tenant_id, bot_id, channel } = message;
    const attributes = { bot_id, channel, part: attempt.part };
    const span = job.span.child({ name: `call ${channel}`, kind: SpanKind.CLIENT, attributes });

    const startedAtMs = performance.now();
    const result = await this.platforms.call(bot, request);
    const latencyMs = performance.now() - startedAtMs;
    const outcome = outcomeOf(result, { message, nowMs: Date.now(), throttles: progress.throttles });
    endCall(span, { method: request.method, url: this.platforms.rootOf(bot) }, result);
    measureRequest(message, outcome, latencyMs);
    const restMs = await this.pacer.noteAnswer(slot, outcome, latencyMs);

    progress.throttles = outcome.kind === 'throttled' ? progress.throttles + 1 : 0;
    if (outcome.kind === 'sent') {
      this.breakers.find(job.gate)?.noteAlive();
      progress.sent.push(outcome.platformMessageId ?? '');
      return attempt.part < parts ? attempt.wait(restMs, RATE_LIMIT) : attempt.succeed(restMs);
    }
    const reason = outcome.kind === 'throttled' ? outcome.kind : outcome.reason;
    log.warn('a send did not succeed', { tenant_id, bot_id, trace_id: span.traceId, message_id: id, reason });
    if (outcome.kind !== 'throttled') return this.recover(attempt, bot, request, outcome, restMs);
    if (job.ageMs < bot.retry.max_wait_ms || progress.throttles < THROTTLES_TO_GIVE_UP)
      return attempt.wait(restMs, {
        ...RATE_LIMIT,
        cause: { reason, detail: 'the platform asked for a pause' },
      });
    return attempt.fail(
      { reason, detail: `still throttled after ${bot.retry.max_wait_ms} ms` },
      progress.failures,
      restMs,
    );
  }

  private recover(
    attempt: SendAttempt,
    bot: Bot,
    request: PlatformRequest,
    outcome: FailedSend,
    restMs: number,
  ): SendJobOutcome {
    const { job, progress } = attempt;
    const mayRepeat = outcome.kind === 'unconfirmed' && !request.repeatable;
    const breaker = this.breakers.at(job.gate, bot.tenant);
    if (outcome.kind === 'unauthorized') this.unauthorized.add(job.gate);
    else this.unauthorized.delete(job.gate);
    const verdict = judge(job, setbackOf(outcome, mayRepeat), bot.retry, breaker);
    if (mayRepeat && bot.on_unknown_outcome === 'dead_letter')
      return attempt.refuse(unknownOutcome(outcome.detail));
    if (verdict.kind === 'dead') return attempt.fail(verdict.cause, verdict.failures, restMs);

    if (mayRepeat) attempt.noteResend();
    progress.failures = verdict.failures;
    return attempt.wait(Math.max(verdict.delayMs, restMs), verdict.wait);
  }
}
