import { z } from 'zod';

/** News of a WhatsApp business account, for tenant-config, which keeps its templates and its numbers' standing. */
export const accountNoticeSchema = z.looseObject({
  version: z.literal(1),
  id: z.guid(),
  tenant_id: z.string(),
  bot_id: z.string(),
  business_account_id: z.string(),
  /** Meta's webhook field, or `TEMPLATE_REFUSED`. */
  field: z.string(),
  /** The webhook's own. */
  value: z.unknown().optional(),
  /** When it happened. Meta's webhooks come in any order. */
  at: z.iso.datetime(),
});
export type AccountNotice = z.infer<typeof accountNoticeSchema>;

/** Meta refused a send because its template is missing, paused or disabled. */
export const TEMPLATE_REFUSED = 'template_refused';
