import { z } from 'zod';
import { deriveId } from './ids.js';
import { LIMITS } from './limits.js';

const DETAIL_LENGTH_MAX = 500;

/** An event holds a platform's body, which may itself nest to the limit. */
export const PAYLOAD_DEPTH_MAX = LIMITS.nestingDepth + 1;

export const STAGES = ['ingest', 'router', 'outbound-sender', 'dlq-inspector', 'tenant-config'] as const;
export type Stage = (typeof STAGES)[number];

export const failureSchema = z.looseObject({ at: z.iso.datetime(), reason: z.string(), detail: z.string() });

/** Why one attempt failed. */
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
  /** Lets a replay continue the trace. */
  traceparent: z.string().optional(),
  /** How many times the payload had been replayed when it died. */
  replay: z.int().min(0),
  payload: z.unknown(),
  created_at: z.iso.datetime(),
});
export type DeadLetter = z.infer<typeof deadLetterSchema>;

/** `reason` is a stable snake_case code; `detail` is for people and holds no secret. */
export interface Cause {
  reason: string;
  detail: string;
}

export function failureOf({ reason, detail }: Cause): Failure {
  return { at: new Date().toISOString(), reason, detail: detail.slice(0, DETAIL_LENGTH_MAX) };
}

export interface Casualty extends Pick<
  DeadLetter,
  'tenant_id' | 'bot_id' | 'trace_id' | 'traceparent' | 'replay' | 'payload'
> {
  stage: Stage;
  /** The id of the event or message, so that one death makes one dead letter however often it is reported. */
  sourceId: string;
}

/** `errors` holds one failure for each attempt used. */
export function deadLetterOf(
  { sourceId, ...casualty }: Casualty,
  cause: Cause,
  errors: Failure[],
): DeadLetter {
  const { at, reason, detail } = failureOf(cause);
  const id = deriveId('dead-letter', casualty.stage, sourceId, casualty.replay);
  return { version: 1, id, ...casualty, reason, detail, attempts: errors.length, errors, created_at: at };
}
