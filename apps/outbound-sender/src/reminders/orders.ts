import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { finishAll } from '#concurrency';
import type { Parcel } from '#contracts';
import { RemindersRepository } from './reminders.repository.js';
import { type Holding, type ScheduledMessage, Scheduler } from './scheduler.js';
import { type Clearing, isCancel, type Order, stagesOf } from './stages.js';
import { cancelledBy, replacedBy, Withdrawals } from './withdrawals.js';
import { WithdrawalsRepository } from './withdrawals.repository.js';

type Scheduled = Parcel<ScheduledMessage>;

const CANCELLED = cancelledBy("the bot's answer to an event");
const idSchema = z.guid();

function overflowOf(parcels: Scheduled[], holdings: Holding[]): Scheduled[] {
  return parcels.filter((_, index) => holdings[index] === 'full');
}

/** Carries out what answers schedule and cancel, as if one by one, but in a few statements however many there are. */
@Injectable()
export class Orders {
  constructor(
    private readonly scheduler: Scheduler,
    private readonly reminders: RemindersRepository,
    private readonly withdrawals: Withdrawals,
    private readonly notes: WithdrawalsRepository,
  ) {}

  /** Safe to repeat. Returns the messages for which their tenant had no room. */
  async carryOut(orders: Order[]): Promise<Scheduled[]> {
    // Obeyed again, a cancel would end what has been scheduled under the same key since.
    const obeyed = await finishAll(
      orders.map(async (order) => isCancel(order) && this.notes.wasObeyed(order.id)),
    );
    const open = orders.filter((_, index) => !obeyed[index]);
    const { doomed, clearings, lasting } = stagesOf(open);

    const overflow = overflowOf(doomed, await this.scheduler.store(doomed));
    await finishAll([...clearings.map((clearing) => this.clear(clearing)), ...this.cancelByIds(open)]);
    await finishAll(open.filter(isCancel).map(({ id, body }) => this.notes.noteObeyed(id, body.tenant_id)));
    overflow.push(...overflowOf(lasting, await this.scheduler.hold(lasting)));
    // Again, since an id may be of a message that was only just stored.
    await finishAll(this.cancelByIds(orders));
    return overflow;
  }

  private async clear({ tenantId, key, successorOf }: Clearing): Promise<void> {
    const open = (await this.reminders.named(tenantId, key)).filter(({ is_open }) => is_open);
    await finishAll(
      open.map(({ id }) => {
        const successor = successorOf(id);
        return this.withdrawals.insist(tenantId, id, successor ? replacedBy(successor) : CANCELLED);
      }),
    );
  }

  private cancelByIds(orders: Order[]): Promise<void>[] {
    return orders
      .filter(isCancel)
      .flatMap(({ body: { tenant_id, names } }) =>
        names
          .filter((name) => idSchema.safeParse(name).success)
          .map((id) => this.withdrawals.insist(tenant_id, id, CANCELLED)),
      );
  }
}
