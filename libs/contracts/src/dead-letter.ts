import { z } from 'zod';

export const STAGES = ['ingest', 'router', 'outbound-sender'] as const;
export type Stage = (typeof STAGES)[number];

const failureSchema = z.looseObject({ at: z.iso.datetime(), reason: z.string(), detail: z.string() });

/** Why one attempt failed. `reason` is a stable code to group by; `detail` is for people. */
export type Failure = z.infer<typeof failureSchema>;

/** Work that will not complete unless someone retries it. */
export const deadLetterSchema = z.looseObject({
  version: z.literal(1),
  id: z.guid(),
  /** Null when the payload could not be traced to a tenant. */
  tenant_id: z.string().nullable(),
  bot_id: z.string().nullable(),
  stage: z.string(),
  reason: z.string(),
  detail: z.string(),
  attempts: z.int().min(0),
  errors: z.array(failureSchema),
  trace_id: z.string(),
  /** How many times the payload had been replayed when it died. */
  replay: z.int().min(0),
  payload: z.unknown(),
  created_at: z.iso.datetime(),
});
export type DeadLetter = z.infer<typeof deadLetterSchema>;
