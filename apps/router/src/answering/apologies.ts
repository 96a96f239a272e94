import type { BotEvent, Tenant } from '#contracts';
import { messageFor } from '../actions/reply/language.js';

/** A tenant replaces one, in each of its languages, with a message of the same name. */
const APOLOGIES = {
  checkout_declined:
    'Sorry, we could not confirm your order just now. You have not been charged. Please try again.',
  interaction_failed: 'Sorry, something went wrong. Please try again.',
};

export function apologyFor({ type, user }: BotEvent, tenant: Tenant | undefined): string {
  const name = type === 'checkout' ? 'checkout_declined' : 'interaction_failed';
  return (tenant && messageFor(tenant, name, user?.language)?.text) ?? APOLOGIES[name];
}
