import { DAY_SECONDS } from '../../units.js';

export const TICKET_LIMITS = {
  idleSecondsDefault: DAY_SECONDS,
  idleSecondsMax: 30 * DAY_SECONDS,
  /** After it is closed. */
  keptDays: 90,
  /** Messages, notes and assignments. A ticket that reaches it is closed. */
  entries: 5000,
  reasonLength: 1000,
  nameLength: 256,
  previewLength: 140,
  /** Of a note, and of what is kept and shown of any message. */
  textLength: 8192,
} as const;
