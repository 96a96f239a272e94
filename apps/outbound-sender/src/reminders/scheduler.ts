import { Injectable } from '@nestjs/common';
import { type OutboundMessage, type Parcel, REMINDER_LIMITS, shipMessage } from '#contracts';
import { Schedule } from '#outbox';
import { RemindersRepository } from './reminders.repository.js';
import { replacedBy, Withdrawals } from './withdrawals.js';

/** Counting a tenant's rows for each message would make scheduling many of them quadratic. */
const RECOUNT_AFTER_MS = 1000;

export type ScheduledMessage = OutboundMessage & { send_at: string };

export function isScheduled(message: OutboundMessage): message is ScheduledMessage {
  return message.send_at !== undefined;
}

export function tooManyScheduled(tenantId: string): string {
  return `${tenantId} has ${REMINDER_LIMITS.perTenant} messages scheduled, which is the most that it may have`;
}

/** As it enters its lane. Its delays are measured from when it is due. */
function whenDue({ send_at, ...message }: ScheduledMessage): OutboundMessage {
  const created_at = send_at > message.created_at ? send_at : message.created_at;
  return { ...message, scheduled_for: send_at, created_at, event_received_at: undefined };
}

/** Keeps messages out of their lanes until they are due. */
@Injectable()
export class Scheduler {
  private counts = new Map<string, { counted: Promise<number>; added: number }>();
  private countedAtMs = 0;

  constructor(
    private readonly repository: RemindersRepository,
    private readonly schedule: Schedule,
    private readonly withdrawals: Withdrawals,
  ) {}

  async hold(parcel: Parcel<ScheduledMessage>, fingerprint?: string): Promise<'held' | 'known' | 'full'> {
    const { id, traceparent, body: message } = parcel;
    const { tenant_id, key, send_at } = message;
    const count = this.countOf(tenant_id);
    const isFull = (await count.counted) + count.added >= REMINDER_LIMITS.perTenant;
    if (isFull && (await this.needsRoom(message))) return 'full';

    const timer = this.schedule.set(id, Date.parse(send_at), shipMessage(whenDue(message), { traceparent }));
    const isNew = await this.repository.add(parcel, timer, fingerprint);
    if (isNew) count.added += 1;
    // For a repeat too, since the first try may have stopped just here.
    if (key !== undefined) await this.keepNewest(tenant_id, key);
    return isNew ? 'held' : 'known';
  }

  /** A repeat needs none, and nor does one that replaces another. */
  private async needsRoom({ id, tenant_id, key }: ScheduledMessage): Promise<boolean> {
    if ((await this.repository.fingerprintOf(id)) !== undefined) return false;
    return key === undefined || !(await this.repository.named(tenant_id, key)).some(({ is_open }) => is_open);
  }

  private async keepNewest(tenantId: string, key: string): Promise<void> {
    const [newest, ...older] = await this.repository.named(tenantId, key);
    for (const { id, is_open } of older) {
      if (newest && is_open) await this.withdrawals.insist(tenantId, id, replacedBy(newest.id));
    }
  }

  private countOf(tenantId: string): { counted: Promise<number>; added: number } {
    if (performance.now() - this.countedAtMs > RECOUNT_AFTER_MS) {
      this.counts = new Map();
      this.countedAtMs = performance.now();
    }
    const count = this.counts.get(tenantId) ?? { counted: this.repository.countAhead(tenantId), added: 0 };
    this.counts.set(tenantId, count);
    return count;
  }
}
