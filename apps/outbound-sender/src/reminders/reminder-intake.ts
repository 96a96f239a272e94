import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { Arrival } from '#broker';
import { finishAll } from '#concurrency';
import {
  type Cause,
  firstOfEach,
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
import {
  type Holding,
  isScheduled,
  type ScheduledMessage,
  Scheduler,
  tooManyScheduled,
} from './scheduler.js';
import { type Clearing, isCancel, type Order, stagesOf } from './stages.js';
import { cancelledBy, replacedBy, Withdrawals } from './withdrawals.js';
import { WithdrawalsRepository } from './withdrawals.repository.js';

type OwnParcel = Parcel<WithdrawalNote | OutboundMessage>;

interface Refused extends Cause {
  parcel: Parcel;
}

const ownSchema = z.union([withdrawalNoteSchema, outboundMessageSchema]);
const idSchema = z.guid();

const CANCELLED = cancelledBy("the bot's answer to an event");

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

function overflowOf(parcels: Parcel<ScheduledMessage>[], holdings: Holding[]): Refused[] {
  return parcels
    .filter((_, index) => holdings[index] === 'full')
    .map((parcel) => ({
      parcel,
      reason: 'too_many_scheduled',
      detail: tooManyScheduled(parcel.body.tenant_id),
    }));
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

  /** None becomes a job. Other tenants' replies wait behind this, so a batch takes a few statements, whatever its size. */
  private async takeIn(parcels: OwnParcel[]): Promise<[]> {
    const distinct = firstOfEach(parcels, ({ id }) => id);
    const refusals = distinct.flatMap((parcel) => this.refusalsOf(parcel));
    await this.refuse(refusals);
    const refused = new Set(refusals.map(({ parcel }) => parcel));
    const sifted = await finishAll(
      distinct.filter((parcel) => !refused.has(parcel)).map((parcel) => this.sift(parcel)),
    );
    const orders = sifted.filter((order) => order !== undefined);
    const cancels = orders.filter(isCancel);
    const { doomed, clearings, lasting } = stagesOf(orders);

    await this.refuse(overflowOf(doomed, await this.scheduler.store(doomed)));
    await finishAll([
      ...clearings.map((clearing) => this.clear(clearing)),
      ...cancels.flatMap((note) => this.cancelByIds(note)),
    ]);
    // Obeyed again, one would cancel what has been scheduled under the same key since.
    await finishAll(cancels.map(({ body }) => this.notes.noteObeyed(body.id, body.tenant_id)));
    await this.refuse(overflowOf(lasting, await this.scheduler.hold(lasting)));
    // Again, since an id may be of a message that was only just stored.
    await finishAll(distinct.flatMap((parcel) => this.cancelByIds(parcel)));
    return [];
  }

  /** Does at once what needs no place in the order, and returns what does. */
  private async sift({ body, ...parcel }: OwnParcel): Promise<Order | undefined> {
    if (!('note' in body)) return isScheduled(body) ? { ...parcel, body } : undefined;
    if (body.note === 'cancel')
      return (await this.notes.wasObeyed(body.id)) ? undefined : { ...parcel, body };
    await this.withdrawals.withdraw(body.tenant_id, body.message_id, {
      nowMs: Math.max(body.at_ms, Date.now()),
    });
    return undefined;
  }

  /** What the platform would refuse is better known now than when it is due. */
  private refusalsOf(parcel: OwnParcel): Refused[] {
    const { body } = parcel;
    if ('note' in body) return [];
    const bot = this.config.bot(body.bot_id);
    const plan = bot?.channel === body.channel ? planOf(body, bot) : undefined;
    return plan && !plan.ok ? [{ parcel, reason: plan.reason, detail: plan.detail }] : [];
  }

  private async refuse(refusals: Refused[]): Promise<void> {
    const letters = refusals.map(({ parcel, ...cause }) => bury('outbound-sender', parcel, cause));
    if (letters.length > 0) await this.outbox.add(letters.map((letter) => this.outbox.rowOf(letter)));
  }

  private async clear(clearing: Clearing): Promise<void> {
    const { tenantId, key } = clearing;
    const open = (await this.reminders.named(tenantId, key)).filter(({ is_open }) => is_open);
    await finishAll(
      open.map(({ id }) => {
        const successor = clearing.successorOf(id);
        return this.withdrawals.insist(tenantId, id, successor ? replacedBy(successor) : CANCELLED);
      }),
    );
  }

  private cancelByIds({ body }: OwnParcel): Promise<void>[] {
    const ids = 'names' in body ? body.names.filter((name) => idSchema.safeParse(name).success) : [];
    return ids.map((id) => this.withdrawals.insist(body.tenant_id, id, CANCELLED));
  }
}
