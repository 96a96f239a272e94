import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { Arrival } from '#broker';
import {
  type Cause,
  isRecord,
  type OutboundMessage,
  outboundMessageSchema,
  type Parcel,
  type WithdrawalNote,
  withdrawalNoteSchema,
} from '#contracts';
import { bury, Lanes } from '#lanes';
import { Outbox, Schedule } from '#outbox';
import { LiveConfig } from '#tenancy';
import { planOf } from '../sending/plan.js';
import { hasAlarm, setAlarm } from './expiry.js';
import { RemindersRepository } from './reminders.repository.js';
import { isScheduled, type ScheduledMessage, Scheduler, tooManyScheduled } from './scheduler.js';
import { cancelledBy, Withdrawals } from './withdrawals.js';
import { WithdrawalsRepository } from './withdrawals.repository.js';

type OwnParcel = Parcel<WithdrawalNote | OutboundMessage>;

const ownSchema = z.union([withdrawalNoteSchema, outboundMessageSchema]);
const idSchema = z.guid();

function isOwn({ parcel }: Arrival): boolean {
  if (!isRecord(parcel?.body)) return false;
  const { note, send_at } = parcel.body;
  return note === 'cancel' || note === 'expire' || send_at !== undefined;
}

function expiringOf({ parcel }: Arrival): OutboundMessage[] {
  if (!isRecord(parcel?.body) || !hasAlarm(parcel.body)) return [];
  const { data } = outboundMessageSchema.safeParse(parcel.body);
  return data ? [data] : [];
}

/** Throws only once all have ended, so that a second try cannot run beside what is left of the first. */
async function allEnded(tasks: Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(tasks);
  await Promise.all(tasks);
}

/** Takes from the broker what handlers schedule and cancel, in the order in which they did. All is safe to repeat. */
@Injectable()
export class ReminderIntake {
  constructor(
    private readonly lanes: Lanes,
    private readonly config: LiveConfig,
    private readonly outbox: Outbox,
    private readonly schedule: Schedule,
    private readonly scheduler: Scheduler,
    private readonly reminders: RemindersRepository,
    private readonly withdrawals: Withdrawals,
    private readonly notes: WithdrawalsRepository,
  ) {}

  /** Returns the arrivals that are not its business. */
  async takeFrom(arrivals: Arrival[]): Promise<Arrival[]> {
    const rest = arrivals.filter((arrival) => !isOwn(arrival));
    if (rest.length < arrivals.length) {
      const takeIn = (parcels: OwnParcel[]): Promise<[]> => this.takeIn(parcels);
      await this.lanes.intake.accept(arrivals.filter(isOwn), ownSchema, () => ({ gate: '' }), takeIn);
    }
    const alarms = rest.flatMap(expiringOf).map((message) => setAlarm(this.schedule, message));
    if (alarms.length > 0) await this.outbox.add([], alarms);
    return rest;
  }

  /** None becomes a job. Other tenants' replies wait behind this, so chats go side by side, and share statements. */
  private async takeIn(parcels: OwnParcel[]): Promise<[]> {
    const chains = new Map<string, Promise<void>>();
    for (const parcel of parcels) {
      const chain = 'note' in parcel.body && parcel.body.note === 'expire' ? parcel.id : parcel.lane;
      chains.set(
        chain,
        Promise.resolve(chains.get(chain)).then(() => this.takeOne(parcel)),
      );
    }
    await allEnded([...chains.values()]);
    return [];
  }

  private async takeOne({ body, ...parcel }: OwnParcel): Promise<void> {
    if ('note' in body) await this.obey(body);
    else if (isScheduled(body)) await this.hold({ ...parcel, body });
  }

  private async hold(parcel: Parcel<ScheduledMessage>): Promise<void> {
    const { bot_id, channel, tenant_id } = parcel.body;
    const bot = this.config.bot(bot_id);
    // What the platform would refuse is better known now than when it is due.
    const plan = bot?.channel === channel ? planOf(parcel.body, bot) : undefined;
    if (plan && !plan.ok) return this.refuse(parcel, plan);
    // Even if it comes back from the dead letters, it has never been in a lane.
    if ((await this.scheduler.hold({ ...parcel, replay: 0 })) === 'full')
      await this.refuse(parcel, { reason: 'too_many_scheduled', detail: tooManyScheduled(tenant_id) });
  }

  private refuse(parcel: Parcel, { reason, detail }: Cause): Promise<void> {
    return this.outbox.add([this.outbox.rowOf(bury('outbound-sender', parcel, { reason, detail }))]);
  }

  private async obey(note: WithdrawalNote): Promise<void> {
    const { id, tenant_id } = note;
    if (note.note === 'expire') {
      await this.withdrawals.withdraw(tenant_id, note.message_id, {
        nowMs: Math.max(note.at_ms, Date.now()),
      });
      return;
    }
    // Obeyed again, it would cancel what has been scheduled under the same key since.
    if (await this.notes.wasObeyed(id)) return;
    await allEnded(note.names.map((name) => this.cancel(tenant_id, name)));
    await this.notes.noteObeyed(id, tenant_id);
  }

  private async cancel(tenantId: string, name: string): Promise<void> {
    const named = (await this.reminders.named(tenantId, name)).filter(({ is_open }) => is_open);
    const ids = [...named.map(({ id }) => id), ...(idSchema.safeParse(name).success ? [name] : [])];
    for (const id of ids)
      await this.withdrawals.insist(tenantId, id, cancelledBy("the bot's answer to an event"));
  }
}
