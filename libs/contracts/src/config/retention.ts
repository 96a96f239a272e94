import type { z } from 'zod';
import { section, wholeNumber } from './fields.js';

const daysSchema = wholeNumber(1, 3650).optional();

/** How long a tenant's data is kept. */
export const retentionSchema = section({
  history_days: daysSchema,
  dead_letters_days: daysSchema,
  conversations_days: daysSchema,
});
export type TenantRetention = z.infer<typeof retentionSchema>;
