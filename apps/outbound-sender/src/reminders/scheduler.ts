import { Injectable } from '@nestjs/common';
import { finishAll } from '#concurrency';
import { firstOfEach, type OutboundMessage, type Parcel, REMINDER_LIMITS, shipMessage } from '#contracts';
import type { Effect } from '#database';
import { Schedule } from '#outbox';
import { RemindersRepository } from './reminders.repository.js';
import { replacedBy, Withdrawals } from './withdrawals.js';

/** Counting a tenant's rows for each message would make scheduling many of them quadratic. */
const RECOUNT_AFTER_MS = 1000;

export type ScheduledMessage = OutboundMessage & { send_at: string };

export type Holding = 'held' | 'known' | 'full';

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

  /** Stores them side by side. Each replaces those that came before it under its key. */
  async hold(parcels: Parcel<ScheduledMessage>[], fingerprint?: string): Promise<Holding[]> {
    const holdings = await this.store(parcels, fingerprint);
    // For a repeat too, since the first try may have stopped just here.
    const held = parcels.flatMap(({ body }, index) => (holdings[index] === 'full' ? [] : [body]));
    await finishAll(
      firstOfEach(held, ({ tenant_id, key }) => `${tenant_id} ${key ?? ''}`).map((message) =>
        this.keepNewest(message),
      ),
    );
    return holdings;
  }

  /** As `hold`, but they replace nothing. */
  async store(parcels: Parcel<ScheduledMessage>[], fingerprint?: string): Promise<Holding[]> {
    const fits = await finishAll(parcels.map(({ body }) => this.fits(body)));
    const fitting = parcels.filter((_, index) => fits[index]);
    const areNew = await this.repository.add(
      // Even if it comes back from the dead letters, it has never been in a lane.
      fitting.map((parcel) => ({
        parcel: { ...parcel, replay: 0 },
        timer: this.timerOf(parcel),
        fingerprint,
      })),
    );
    const added = new Set(fitting.filter((_, index) => areNew[index]));
    for (const { body } of added) this.noteAdded(body.tenant_id);
    return parcels.map((parcel, index) => (added.has(parcel) ? 'held' : fits[index] ? 'known' : 'full'));
  }

  private timerOf({ id, traceparent, body }: Parcel<ScheduledMessage>): Effect {
    return this.schedule.set(id, Date.parse(body.send_at), shipMessage(whenDue(body), { traceparent }));
  }

  /** A repeat needs no room, and nor does one that replaces another. */
  private async fits({ id, tenant_id, key }: ScheduledMessage): Promise<boolean> {
    const count = this.countOf(tenant_id);
    if ((await count.counted) + count.added < REMINDER_LIMITS.perTenant) return true;
    if ((await this.repository.fingerprintOf(id)) !== undefined) return true;
    return key !== undefined && (await this.repository.named(tenant_id, key)).some(({ is_open }) => is_open);
  }

  private async keepNewest({ tenant_id, key }: ScheduledMessage): Promise<void> {
    const [newest, ...older] = key === undefined ? [] : await this.repository.named(tenant_id, key);
    if (!newest) return;
    const open = older.filter(({ is_open }) => is_open);
    await finishAll(open.map(({ id }) => this.withdrawals.insist(tenant_id, id, replacedBy(newest.id))));
  }

  private noteAdded(tenantId: string): void {
    const count = this.counts.get(tenantId);
    if (count) count.added += 1;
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
