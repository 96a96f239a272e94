import type { z } from 'zod';
import { section, wholeNumber } from './fields.js';

const allowanceSchema = section({
  per_second: wholeNumber(1, 1_000_000).optional(),
  per_day: wholeNumber(0, 1_000_000_000_000).optional(),
  per_month: wholeNumber(0, 1_000_000_000_000).optional(),
});
export type Allowance = z.infer<typeof allowanceSchema>;

/** A tenant's rates and quotas. What is left out has no limit. */
export const tenantLimitsSchema = section({
  inbound: allowanceSchema.optional(),
  outbound: allowanceSchema.optional(),
});
export type TenantLimits = z.infer<typeof tenantLimitsSchema>;
