import { Injectable } from '@nestjs/common';
import { type Cause, deriveId } from '#contracts';
import type { StoredProgress } from '#lanes';
import { Outbox, Schedule } from '#outbox';
import { SpanKind, startSpan } from '#telemetry';
import { LiveConfig } from '#tenancy';
import { conclusionOf, report } from '../sending/conclude.js';
import type { SendAttempt } from '../sending/send-attempt.js';
import { hasShownNothing, readNotes, type SendNotes } from '../sending/send-notes.js';
import { expiryOf } from './expiry.js';
import { type Unsent, WithdrawalsRepository } from './withdrawals.repository.js';

/** A message can move between being found and being taken, but not often. */
const TRIES_MAX = 5;

/** `gone`: it has ended, or never was. */
export type Withdrawal = 'withdrawn' | 'being sent' | 'partly sent' | 'gone';

export interface Grounds extends Cause {
  status: 'cancelled' | 'expired';
}

export function cancelledBy(who: string): Grounds {
  return { status: 'cancelled', reason: 'cancelled', detail: `it was cancelled by ${who}` };
}

export function replacedBy(id: string): Grounds {
  return { status: 'cancelled', reason: 'replaced', detail: `the message ${id} has the same key` };
}

const LATE_REASONS = ['cancelled', 'replaced'];

function markOf(tenantId: string, id: string, reason: string): string {
  return deriveId('withdrawn-late', tenantId, id, reason);
}

/** A scheduled message, of which nothing has been shown. */
export function mayBeInsistedOn(attempt: SendAttempt): boolean {
  const { job, message, progress } = attempt;
  return (
    message.scheduled_for !== undefined &&
    job.parcel.replay === 0 &&
    !progress.doom &&
    attempt.hasShownNothing
  );
}

/** Ends messages that no worker holds, wherever they wait and whatever for. */
@Injectable()
export class Withdrawals {
  constructor(
    private readonly repository: WithdrawalsRepository,
    private readonly config: LiveConfig,
    private readonly schedule: Schedule,
    private readonly outbox: Outbox,
  ) {}

  /** Given a time for grounds, it leaves alone a message that has not expired by then. */
  async withdraw(tenantId: string, id: string, grounds: Grounds | { nowMs: number }): Promise<Withdrawal> {
    for (let tries = 0; tries < TRIES_MAX; tries += 1) {
      const unsent = await this.repository.locate(tenantId, id);
      if (!unsent) return 'gone';
      if (unsent.place === 'worker') break;
      const finale = 'nowMs' in grounds ? expiryOf(unsent.parcel.body, grounds.nowMs) : grounds;
      if (!finale) return 'gone';
      const progress = readNotes(unsent.progress);
      // It has failed, and its dead letter comes once its apology has been tried.
      if (progress.doom) break;
      if (finale.status === 'cancelled' && !hasShownNothing(unsent.parcel.body, progress))
        return 'partly sent';
      if (await this.end(unsent, progress, finale)) return 'withdrawn';
    }
    return 'being sent';
  }

  /** For a caller that cannot be told to ask again: what is being sent is at least not tried once more. */
  async insist(tenantId: string, id: string, grounds: Grounds): Promise<void> {
    if ((await this.withdraw(tenantId, id, grounds)) === 'being sent')
      await this.repository.noteObeyed(markOf(tenantId, id, grounds.reason), tenantId);
  }

  /** Why it was withdrawn during an earlier claim. */
  async insistedOn(attempt: SendAttempt): Promise<Cause | undefined> {
    if (!mayBeInsistedOn(attempt)) return undefined;
    const { tenant_id, id } = attempt.message;
    const marks = await Promise.all(
      LATE_REASONS.map((reason) => this.repository.wasObeyed(markOf(tenant_id, id, reason))),
    );
    const reason = LATE_REASONS[marks.indexOf(true)];
    return reason === undefined
      ? undefined
      : { reason, detail: `it was ${reason} during an attempt that did not send it` };
  }

  private async end(
    unsent: Unsent,
    progress: StoredProgress & SendNotes,
    grounds: Grounds,
  ): Promise<boolean> {
    const { parcel } = unsent;
    const { tenant_id: tenantId } = parcel.body;
    const span = startSpan(
      { service: 'outbound-sender', tenantId, parent: parcel.traceparent },
      { name: 'withdraw message', kind: SpanKind.INTERNAL },
    );
    span.end();
    const send = {
      job: { parcel, span },
      message: parcel.body,
      progress,
      tenant: this.config.tenant(tenantId),
      isInDoubt: progress.interrupted,
    };
    const finale = { ...grounds, errors: progress.failures };
    const { ending, effects = [], shipments } = conclusionOf(send, finale);
    const isTaken = await this.repository.take(unsent, {
      ending,
      effects: unsent.place === 'schedule' ? [...effects, this.schedule.cancel(parcel.id)] : effects,
      outbox: shipments.map((shipment) => this.outbox.rowOf(shipment)),
    });
    if (!isTaken) return false;
    report(send, finale);
    this.outbox.wake();
    return true;
  }
}
