import { RE2JS } from 're2js';
import { z } from 'zod';
import { EVENT_TYPES } from '../event.js';
import { LIMITS } from '../limits.js';
import { channelSchema, httpUrlSchema, nameSchema, typedText } from '../primitives.js';
import { buttonsSchema } from '../reply.js';
import { closedObject, oneOf, oneOrMany } from '../validation.js';
import { templateSchema } from './template.js';

const DAY_MS = 86_400_000;
const SIGNING_SECRET = /^whsec_[A-Za-z0-9+/]{2,}={0,2}$/;

/** RE2 matches in linear time, so no pattern can be made to backtrack for minutes. */
export function compilePattern(pattern: string): (text: string) => boolean {
  const compiled = RE2JS.compile(pattern);
  return (text) => compiled.test(text);
}

const patternSchema = typedText(z.string().min(1).max(LIMITS.patternLength)).superRefine(
  (pattern, context) => {
    try {
      compilePattern(pattern);
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      context.addIssue({
        code: 'custom',
        message: `is not an RE2 pattern (no lookahead or backreferences): ${cause}`,
      });
    }
  },
);

const commandNameSchema = typedText(
  z.string().regex(/^\/?[^\s/]{1,64}$/, 'must be one word, such as "start"'),
).transform((name) => name.replace(/^\//, '').toLowerCase());

const wordSchema = typedText(z.string().min(1).max(256));

const conditionSchema = closedObject({
  type: oneOrMany(oneOf(EVENT_TYPES)).optional(),
  platform_type: oneOrMany(wordSchema).optional(),
  channel: oneOrMany(channelSchema).optional(),
  bot: oneOrMany(nameSchema).optional(),
  command: oneOrMany(commandNameSchema).optional(),
  text: patternSchema.optional(),
  /** A value, or a prefix followed by `*`. */
  button: oneOrMany(wordSchema).optional(),
});
export type Condition = z.infer<typeof conditionSchema>;

const replyActionSchema = closedObject({
  message: nameSchema.optional(),
  text: templateSchema.optional(),
  buttons: buttonsSchema.optional(),
}).refine(
  ({ message, text }) => (message === undefined) !== (text === undefined),
  'needs either "message" or "text"',
);
export type ReplyAction = z.infer<typeof replyActionSchema>;

const httpActionSchema = closedObject({
  url: httpUrlSchema.refine((url) => {
    const parsed = URL.parse(url);
    return !parsed?.username && !parsed?.password;
  }, 'must not hold a user or password: requests are signed with "secret"'),
  secret: z
    .string()
    .max(256)
    .refine(
      (secret) => SIGNING_SECRET.test(secret) && (secret.length - 'whsec_'.length) % 4 === 0,
      'must be "whsec_" and a base64 key; make one with: echo "whsec_$(openssl rand -base64 32)"',
    ),
  timeout_ms: z.int().min(1).max(LIMITS.handlerTimeoutMs).default(60_000),
});
export type HttpAction = z.infer<typeof httpActionSchema>;

export const retrySchema = closedObject({
  attempts: z.int().min(1).max(LIMITS.attempts).default(8),
  initial_delay_ms: z.int().min(0).max(DAY_MS).default(500),
  max_delay_ms: z.int().min(0).max(DAY_MS).default(60_000),
  /** How long work may wait, using no attempt, while the other side is down. */
  max_wait_ms: z
    .int()
    .min(0)
    .max(7 * DAY_MS)
    .default(DAY_MS),
}).prefault({});
export type RetryPolicy = z.infer<typeof retrySchema>;

export const routeSchema = closedObject(
  {
    name: nameSchema.optional(),
    when: conditionSchema.optional(),
    reply: replyActionSchema.optional(),
    http: httpActionSchema.optional(),
    concurrency: z.int().min(1).max(10_000).optional(),
    retry: retrySchema,
  },
  { queue: 'queue workers', drop_in: 'drop-in', handover: 'handover to people' },
).refine(({ reply, http }) => (reply === undefined) !== (http === undefined), {
  error: 'needs exactly one action: "reply" or "http"',
  // A misspelt or unsupported action has been named already.
  when: ({ issues }) => issues.length === 0,
});
export type Route = z.infer<typeof routeSchema>;
