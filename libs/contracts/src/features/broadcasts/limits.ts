import { DAY_MS, KIB, MIB } from '../../units.js';

export const BROADCAST_LIMITS = {
  /** Of a list or a CSV. A topic has as many as it has. */
  recipients: 250_000,
  /** Once unpacked. */
  csvBytes: 32 * MIB,
  variables: 50,
  /** All that one recipient's row holds. */
  rowBytes: 8 * KIB,
  translations: 50,
  /** Every recipient's message holds a copy on its way, so files go by `url` or `id`. */
  messageBytes: 64 * KIB,
  nameLength: 200,
  /** A tenant's that are scheduled, running or paused. */
  unfinished: 100,
  aheadMs: 366 * DAY_MS,
} as const;
