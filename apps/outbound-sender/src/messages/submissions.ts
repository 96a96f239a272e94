import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  type Bot,
  deriveId,
  endOfPeriodMs,
  type OutboundMessage,
  type Parcel,
  type QuotaPeriod,
  shipMessage,
} from '#contracts';
import { jobOf, Lanes } from '#lanes';
import { Outbox, Schedule } from '#outbox';
import { Refusal } from '#service';
import { SpanKind, startSpan } from '#telemetry';
import { LiveConfig } from '#tenancy';
import { tollOf } from '../quotas/toll.js';
import { clearAlarm, hasAlarm, setAlarm } from '../reminders/expiry.js';
import { RemindersRepository } from '../reminders/reminders.repository.js';
import { isScheduled, type ScheduledMessage, Scheduler, tooManyScheduled } from '../reminders/scheduler.js';
import { placementOf } from '../sending/plan.js';

/** How a repeat of a request is told from another request under the same id. */
export interface Identity {
  id: string;
  fingerprint?: string;
  conflict?: string;
}

export function fingerprintOf(request: object): string {
  return deriveId(JSON.stringify(request));
}

export function identityOf(request: { tenant_id: string }, idempotencyKey: string | undefined): Identity {
  if (idempotencyKey === undefined) return { id: randomUUID() };
  return {
    id: deriveId('message', request.tenant_id, idempotencyKey),
    fingerprint: fingerprintOf(request),
    conflict: 'this Idempotency-Key was used for a different message',
  };
}

function overQuota(tenantId: string, period: QuotaPeriod, askedAtMs: number): Refusal {
  const resetsAtMs = endOfPeriodMs(period, askedAtMs);
  return Refusal.tooMany(
    `${tenantId} has used up its outbound quota for the ${period}, which ends at ${new Date(resetsAtMs).toISOString()}`,
    Math.max(resetsAtMs - Date.now(), 1),
  );
}

/** The way into the lanes for messages and calls that come through the API. */
@Injectable()
export class Submissions {
  constructor(
    private readonly config: LiveConfig,
    private readonly lanes: Lanes,
    private readonly outbox: Outbox,
    private readonly schedule: Schedule,
    private readonly scheduler: Scheduler,
    private readonly reminders: RemindersRepository,
  ) {}

  async botOf({ tenant_id, bot_id }: Pick<OutboundMessage, 'tenant_id' | 'bot_id'>): Promise<Bot> {
    const bot = await this.config.findBotFor(tenant_id, bot_id);
    if (!bot) throw Refusal.noBot(tenant_id, bot_id);
    return bot;
  }

  refuseIfFull(tenantId: string): void {
    if (this.lanes.backlog.isFull(tenantId)) throw Refusal.backlogFull(tenantId);
  }

  /** A repeat adds nothing to the backlog, and its caller must not believe that the first was refused. */
  async refuseNewIfFull(tenantId: string, identity: Identity): Promise<void> {
    if (this.lanes.backlog.isFull(tenantId) && !(await this.isRepeat(identity)))
      throw Refusal.backlogFull(tenantId);
  }

  async isRepeat({ id, fingerprint }: Identity): Promise<boolean> {
    return fingerprint !== undefined && (await this.knownFingerprintOf(id)) !== undefined;
  }

  /** Resolves once it is in its lane, or in the schedule. */
  async submit(message: OutboundMessage, bot: Bot, { fingerprint, conflict = '' }: Identity): Promise<void> {
    const { id, tenant_id: tenantId, bot_id } = message;
    const span = startSpan(
      { service: 'outbound-sender', tenantId },
      { name: 'accept message', kind: SpanKind.SERVER, attributes: { bot_id } },
    );
    try {
      const { parcel } = shipMessage(message, { traceparent: span.traceparent });
      const isNew = isScheduled(message)
        ? await this.hold({ ...parcel, body: message }, fingerprint)
        : await this.enqueue(parcel, bot, fingerprint);
      if (!isNew && (await this.knownFingerprintOf(id)) !== fingerprint)
        throw new Refusal('conflict', conflict);
    } finally {
      span.end();
    }
  }

  private async knownFingerprintOf(id: string): Promise<string | null | undefined> {
    return (await this.reminders.fingerprintOf(id)) ?? this.lanes.history.fingerprintOf(id);
  }

  private async hold(parcel: Parcel<ScheduledMessage>, fingerprint: string | undefined): Promise<boolean> {
    const [holding] = await this.scheduler.hold([parcel], fingerprint);
    if (holding === 'full') throw new Refusal('too_many', tooManyScheduled(parcel.body.tenant_id));
    return holding === 'held';
  }

  private async enqueue(
    parcel: Parcel<OutboundMessage>,
    bot: Bot,
    fingerprint: string | undefined,
  ): Promise<boolean> {
    const { id, body: message } = parcel;
    // The inbox does not know of a message that is still scheduled under the same Idempotency-Key.
    if (
      fingerprint !== undefined &&
      !message.answers_query &&
      (await this.reminders.fingerprintOf(id)) !== undefined
    )
      return false;

    const { tenant_id: tenantId } = message;
    const line = {
      ...placementOf(message, bot),
      ...tollOf(message, 'reject'),
      tenantId,
      bulk: false,
      fingerprint,
    };
    // Beforehand, so that the end of the send finds it to clear. A repeat must not set it again.
    const setsAlarm = hasAlarm(message) && (await this.lanes.history.fingerprintOf(id)) === undefined;
    if (setsAlarm) await this.outbox.add([], [setAlarm(this.schedule, message)]);
    const askedAtMs = Date.now();
    const [acceptance = false] = await this.lanes.intake.enqueue([
      jobOf(parcel, JSON.stringify(parcel), line),
    ]);
    if (typeof acceptance !== 'string') return acceptance;
    if (setsAlarm) await this.outbox.add([], clearAlarm(message));
    throw overQuota(tenantId, acceptance, askedAtMs);
  }
}
