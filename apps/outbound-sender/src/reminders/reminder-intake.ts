import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { Arrival } from '#broker';
import { finishAll } from '#concurrency';
import {
  type Cause,
  deriveId,
  firstOfEach,
  isRecord,
  type OutboundMessage,
  outboundMessageSchema,
  type Parcel,
  type Shipment,
  type WithdrawalNote,
  withdrawalNoteSchema,
} from '#contracts';
import { bury, Lanes } from '#lanes';
import { Outbox, Schedule } from '#outbox';
import { LiveConfig } from '#tenancy';
import { Planner } from '../sending/planner.js';
import { hasAlarm, setAlarm } from './expiry.js';
import { Orders } from './orders.js';
import { isScheduled, tooManyScheduled } from './scheduler.js';
import type { Order } from './stages.js';
import { Withdrawals } from './withdrawals.js';

type OwnParcel = Parcel<WithdrawalNote | OutboundMessage>;
type ExpiryNote = Extract<WithdrawalNote, { note: 'expire' }>;

const STAGE = 'outbound-sender';
const ownSchema = z.union([withdrawalNoteSchema, outboundMessageSchema]);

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

/** Once retried it enters its lane as a first replay, where it may fail again and needs a letter of its own. */
function buryUnscheduled(parcel: Parcel<OutboundMessage>, cause: Cause): Shipment {
  return bury(STAGE, { ...parcel, id: deriveId('unscheduled', parcel.id) }, cause);
}

/** Takes from the broker what handlers schedule and cancel, in the order in which they did. All is safe to repeat. */
@Injectable()
export class ReminderIntake {
  constructor(
    private readonly lanes: Lanes,
    private readonly config: LiveConfig,
    private readonly outbox: Outbox,
    private readonly schedule: Schedule,
    private readonly orders: Orders,
    private readonly withdrawals: Withdrawals,
    private readonly planner: Planner,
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

  /** None becomes a job. Other tenants' replies wait behind this, so nothing in it is done one by one. */
  private async takeIn(parcels: OwnParcel[]): Promise<[]> {
    const orders: Order[] = [];
    const letters: Shipment[] = [];
    const expiries: ExpiryNote[] = [];
    for (const { body, ...parcel } of firstOfEach(parcels, ({ id }) => id)) {
      if ('note' in body) {
        if (body.note === 'cancel') orders.push({ ...parcel, body });
        else expiries.push(body);
      } else if (isScheduled(body)) {
        const refusal = this.refusalOf(body);
        if (refusal) letters.push(buryUnscheduled({ ...parcel, body }, refusal));
        else orders.push({ ...parcel, body });
      }
    }

    await finishAll(expiries.map((note) => this.expire(note)));
    for (const parcel of await this.orders.carryOut(orders)) {
      const detail = tooManyScheduled(parcel.body.tenant_id);
      letters.push(buryUnscheduled(parcel, { reason: 'too_many_scheduled', detail }));
    }
    if (letters.length > 0) await this.outbox.add(letters.map((letter) => this.outbox.rowOf(letter)));
    return [];
  }

  /** What the platform would refuse is better known now than when it is due. */
  private refusalOf(message: OutboundMessage): Cause | undefined {
    const bot = this.config.bot(message.bot_id);
    const plan = bot?.channel === message.channel ? this.planner.sketch(message, bot) : undefined;
    return plan && !plan.ok ? { reason: plan.reason, detail: plan.detail } : undefined;
  }

  private expire({ tenant_id, message_id, at_ms }: ExpiryNote): Promise<unknown> {
    return this.withdrawals.withdraw(tenant_id, message_id, { nowMs: Math.max(at_ms, Date.now()) });
  }
}
