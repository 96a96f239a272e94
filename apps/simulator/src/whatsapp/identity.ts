import type { Id } from '../core/types.js';

/** A user with a phone gets this prefix and the phone as business-scoped id, so both lead to one chat. */
const DERIVED_PREFIX = 'US.P';

export function isUserId(text: string): boolean {
  return /^[A-Z]{2}\.(ENT\.)?[A-Za-z\d]{1,128}$/.test(text);
}

/** The record's name for a user: the phone's digits when there is a phone, otherwise the id as given. */
export function userKey(id: Id): string {
  const text = String(id);
  const phone = text.startsWith(DERIVED_PREFIX) ? text.slice(DERIVED_PREFIX.length) : text;
  return /^\+?[\d ()-]+$/.test(phone) ? phone.replace(/\D/g, '') : text;
}

export function identityOf(key: string): { phone?: string; userId: string } {
  return /^\d+$/.test(key) ? { phone: key, userId: DERIVED_PREFIX + key } : { userId: key };
}
