import { DAY_MS, MIB } from '../../units.js';

export const LATE_ANSWERS = {
  withinMsDefault: 900_000,
  withinMsMax: DAY_MS,
  /** How many one conversation may be waiting for at once. */
  perConversation: 1000,
  /** For how long after an answer was carried out a repeat of it is recognised. */
  rememberedMs: DAY_MS,
} as const;

export const GATHERING = {
  quietMsMax: 30_000,
  waitMsMax: 120_000,
  eventsMax: 100,
  /** How often a waiting message looks at what has come behind it. */
  lookEveryMs: 500,
  /** Of the events that join the first, together. */
  bytesMax: MIB,
} as const;
