import type { BotEvent } from '#contracts';
import type { Query } from '../adapter.js';
import { readFields, readId } from '../shared/fields.js';
import { shorten } from '../shared/text.js';

const APOLOGY_LENGTH_MAX = 200;

const METHOD_OF_QUERY = new Map([
  ['callback_query', 'answerCallbackQuery'],
  ['pre_checkout_query', 'answerPreCheckoutQuery'],
  ['shipping_query', 'answerShippingQuery'],
]);

/** A press spins until it is acknowledged. A checkout that no one approves is declined. */
export function queryOf({ type, platform_type, raw }: BotEvent): Query | undefined {
  const method = METHOD_OF_QUERY.get(platform_type);
  const id = method && readId(readFields(readFields(raw)[platform_type]).id);
  if (!method || !id) return undefined;
  return {
    id,
    standIn: (apology) => ({
      method,
      params: {
        [`${platform_type}_id`]: id,
        ...(type === 'checkout' && { ok: false, error_message: shorten(apology, APOLOGY_LENGTH_MAX) }),
      },
    }),
  };
}
