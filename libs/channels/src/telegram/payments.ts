import type { EventContent, EventUser } from '#contracts';
import { type Fields, readFields, readFlag, readId, readNumber, readString } from '../shared/fields.js';
import { toTime } from '../shared/times.js';

const CHECKOUT_ANSWER_WITHIN_MS = 10_000;

type Price = Pick<NonNullable<EventContent['payment']>, 'payload' | 'currency' | 'amount'>;

function priceOf(item: Fields): Price {
  return {
    payload: readString(item.invoice_payload ?? item.paid_media_payload),
    currency: readString(item.currency),
    amount: readNumber(item.total_amount),
  };
}

/** A query names no chat. The buyer's own gives the handler that conversation's state, and somewhere to reply. */
export function checkoutOf(
  query: Fields,
  buyer: EventUser | undefined,
  nowMs: number,
): Pick<EventContent, 'checkout' | 'chat' | 'deadline_at'> {
  const id = readId(query.id);
  return {
    checkout: id === undefined ? undefined : { id, ...priceOf(query) },
    chat: buyer && { id: buyer.id, kind: 'private' },
    deadline_at: toTime(nowMs + CHECKOUT_ANSWER_WITHIN_MS),
  };
}

export function paymentOf(item: Fields): EventContent['payment'] {
  const payment = readFields(item.successful_payment ?? item.refunded_payment ?? item);
  return {
    // Not `readId`: a refund needs it, and Telegram promises nothing of its length.
    id: readString(payment.telegram_payment_charge_id),
    refunded: readFlag(item.refunded_payment !== undefined),
    ...priceOf(payment),
  };
}
