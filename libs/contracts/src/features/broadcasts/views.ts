import { z } from 'zod';

export const BROADCAST_STATUSES = ['scheduled', 'running', 'paused', 'completed', 'cancelled'] as const;
export type BroadcastStatus = (typeof BROADCAST_STATUSES)[number];

export const RECIPIENT_STATUSES = ['pending', 'queued', 'sent', 'failed', 'skipped'] as const;
export type RecipientStatus = (typeof RECIPIENT_STATUSES)[number];

const optionalText = z.string().nullable();
const optionalTime = z.iso.datetime().nullable();

export const broadcastSchema = z.looseObject({
  id: z.guid(),
  tenant_id: z.string(),
  bot_id: z.string(),
  account_id: optionalText,
  name: optionalText,
  topic: optionalText,
  status: z.string().describe(`One of ${BROADCAST_STATUSES.join(', ')}.`),
  reason: optionalText.describe('Why Relevo paused it, if Relevo did.'),
  detail: optionalText,
  progress: z.looseObject({
    total: z.int().describe('For a topic, an estimate until its subscribers are listed.'),
    sent: z.int(),
    failed: z.int(),
    skipped: z.int().describe('Opted out, out of reach, erased, or not reached before it was cancelled.'),
    remaining: z.int(),
    per_second: z.number().nullable().describe('Lately, while it runs.'),
    estimated_finish_at: optionalTime,
  }),
  metadata: z.record(z.string(), z.unknown()).nullable(),
  created_at: z.iso.datetime(),
  send_at: z.iso.datetime(),
  finished_at: optionalTime,
});
export type Broadcast = z.infer<typeof broadcastSchema>;

export const broadcastWordingSchema = z.looseObject({
  message: z.looseObject({}).describe('For recipients whose language has no translation.'),
  translations: z.record(z.string(), z.looseObject({})),
});
export type BroadcastWording = z.infer<typeof broadcastWordingSchema>;

export const broadcastRecipientSchema = z.looseObject({
  chat_id: z.string(),
  language: optionalText,
  status: z.string().describe(`One of ${RECIPIENT_STATUSES.join(', ')}.`),
  reason: optionalText,
  detail: optionalText,
  message_id: z.guid().nullable().describe('For GET /v1/messages/{id}, once it has been queued.'),
});
export type BroadcastRecipient = z.infer<typeof broadcastRecipientSchema>;

export const broadcastPreviewSchema = z.looseObject({
  total: z.int(),
  duplicates: z.int().describe('Rows left out because an earlier one names the same chat.'),
  samples: z
    .array(z.looseObject({ chat_id: z.string(), language: optionalText, message: z.looseObject({}) }))
    .describe('What the first few would get.'),
});
export type BroadcastPreview = z.infer<typeof broadcastPreviewSchema>;
