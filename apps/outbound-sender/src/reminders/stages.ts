import { groupBy, type Parcel, type WithdrawalNote } from '#contracts';
import type { ScheduledMessage } from './scheduler.js';

type CancelNote = Extract<WithdrawalNote, { note: 'cancel' }>;

/** What an answer asks for. */
export type Order = Parcel<ScheduledMessage> | Parcel<CancelNote>;

/** A key under which nothing is to be left. */
export interface Clearing {
  tenantId: string;
  key: string;
  /** The id of the message that replaced this one before it could be cancelled. */
  successorOf: (id: string) => string | undefined;
}

/** Done in turn, each all at once, these end as the orders would if they were done one by one. */
export interface Stages {
  /** Messages whose key a later order cancels. */
  doomed: Parcel<ScheduledMessage>[];
  clearings: Clearing[];
  lasting: Parcel<ScheduledMessage>[];
}

export function isCancel(order: Order): order is Parcel<CancelNote> {
  return 'note' in order.body;
}

function keysOf(order: Order): string[] {
  if (isCancel(order)) return order.body.names;
  return order.body.key === undefined ? [] : [order.body.key];
}

function clearingOf(tenantId: string, key: string, run: Order[]): Clearing {
  const nextAfter = new Map(run.map(({ id }, index) => [id, run[index + 1]]));
  const successorOf = (id: string): string | undefined => {
    // What is not among them was stored earlier.
    const next = nextAfter.get(id) ?? run[0];
    return next && !isCancel(next) ? next.id : undefined;
  };
  return { tenantId, key, successorOf };
}

export function stagesOf(orders: Order[]): Stages {
  const uses = orders.flatMap((order) =>
    keysOf(order).map((key) => ({ tenantId: order.body.tenant_id, key, order })),
  );
  const cleared = new Set<Order>();
  const clearings: Clearing[] = [];
  for (const group of groupBy(uses, ({ tenantId, key }) => `${tenantId} ${key}`).values()) {
    const own = group.map(({ order }) => order);
    const run = own.slice(0, own.findLastIndex(isCancel) + 1);
    if (run.length > 0) clearings.push(clearingOf(group[0].tenantId, group[0].key, run));
    for (const order of run) cleared.add(order);
  }
  const messages = orders.filter((order) => !isCancel(order)) as Parcel<ScheduledMessage>[];
  return {
    doomed: messages.filter((message) => cleared.has(message)),
    clearings,
    lasting: messages.filter((message) => !cleared.has(message)),
  };
}
