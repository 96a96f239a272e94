import { z } from 'zod';

/** The WebSocket client throws where no caller can catch it, if given anything else. */
export const gatewayUrlSchema = z
  .url({ protocol: /^wss?$/ })
  .regex(/^[^#?]+$/, 'must have no query or fragment');

/** The answer to `GET /gateway/bot`. */
export const gatewayInfoSchema = z.object({
  url: gatewayUrlSchema,
  shards: z.int().min(1).max(65_536),
  session_start_limit: z.object({
    total: z.number(),
    remaining: z.number(),
    reset_after: z.number(),
    max_concurrency: z.int().min(1),
  }),
});
export type GatewayInfo = z.infer<typeof gatewayInfoSchema>;

/** Discord resets the token of a bot that spends its last identify, and other software may spend some too. */
const RESERVED_SHARE = 0.05;
const RESERVED_MIN = 2;

export function isBudgetSpent({ session_start_limit: { total, remaining } }: GatewayInfo): boolean {
  return remaining <= Math.max(total * RESERVED_SHARE, RESERVED_MIN);
}
