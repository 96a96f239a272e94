import { z } from 'zod';
import type { TelegramBot } from '../../config/bot.js';
import { retrySchema } from '../../config/retry.js';
import { eventSchema } from '../../event.js';
import { deriveId } from '../../ids.js';
import { DAY_MS, MIB } from '../../units.js';

export const UPDATE_LIMITS = {
  /** What a bot has not taken by then, or has more of than this, becomes dead letters, oldest first. */
  keptMs: 7 * DAY_MS,
  pendingPerBot: 100_000,
  /** Telegram's own bounds on getUpdates and setWebhook. */
  perPoll: 100,
  pollSeconds: 50,
  connections: 100,
  /** With nothing to return, a poll that repeats an offset is held until this long after the last began. */
  repeatedPollMs: 500,
  /** An answer to getUpdates takes no further update once it is this large. */
  pollBytes: 4 * MIB,
  /** For a bot's webhook to answer. */
  webhookTimeoutMs: 60_000,
} as const;

/** A bot that is given to another tenant, or another Telegram bot's token, begins a new log. */
export function updateLogOf({ id, tenant, token }: TelegramBot): string {
  return deriveId('update log', tenant, id, token.slice(0, token.indexOf(':')));
}

/** A Telegram update on its way from a `drop_in` route to its bot's log. */
export const updateNoteSchema = z.looseObject({
  version: z.literal(1),
  id: z.guid(),
  tenant_id: z.string(),
  bot_id: z.string(),
  note: z.literal('update'),
  log: z.guid(),
  /** The route's, for the bot's webhook. */
  retry: retrySchema,
  event: eventSchema,
});
export type UpdateNote = z.infer<typeof updateNoteSchema>;
