import { z } from 'zod';
import type { Channel, SentMessage, WebhookAnswer } from '../core/types.js';

const WAIT_MS_MAX = 60_000;
const TEXT_UNITS_MAX = 65_536;

const id = z.union([z.string().min(1).max(256), z.int()]);

const actor = {
  user: id,
  chat: id.optional(),
  name: z.string().max(256).optional(),
  language: z.string().max(35).optional(),
  group: z.union([z.boolean(), id]).optional(),
  guild: id.optional(),
  thread: id.optional(),
  number: id.optional(),
};

export const sayRequest = z.strictObject({ ...actor, text: z.string().min(1).max(TEXT_UNITS_MAX) });
export const pressRequest = z.strictObject({
  ...actor,
  value: z.string().min(1).max(256),
  messageId: id.optional(),
});

export const sentQuery = z.strictObject({
  chat: z.string().min(1),
  after: z.coerce.number().int().nonnegative().default(0),
  waitMs: z.coerce.number().int().min(0).max(WAIT_MS_MAX).default(0),
});

export interface BotSummary {
  name: string;
  channel: Channel;
  /** The bot's latest send so far, for a reader that wants only what comes next. */
  cursor: number;
}

export interface Receipt {
  /** Where replies will be recorded. */
  chat: string;
  /** The bot's latest send before this event. */
  cursor: number;
  /** Null while the platform is still trying. */
  answer: WebhookAnswer | null;
}

export interface SentPage {
  sent: SentMessage[];
  /** The `after` of the next request. */
  cursor: number;
}
