import { DAY_SECONDS } from '../../units.js';

export const CONTEXT_LIMITS = {
  stateTtlSeconds: 366 * DAY_SECONDS,
  /** In one `when.state` or `set_state`. */
  stateKeys: 50,
  stateKeyLength: 128,
  /** That one key of `when.state` may list. */
  stateValues: 100,
  historyEntries: 100,
  /** How much of a text a transcript keeps. */
  entryTextLength: 8192,
} as const;
