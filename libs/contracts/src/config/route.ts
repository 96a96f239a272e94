import { RE2JS } from 're2js';
import { z } from 'zod';
import { EVENT_TYPES } from '../event.js';
import { LIMITS } from '../limits.js';
import { channelSchema, nameSchema, typedText } from '../primitives.js';
import {
  attachmentsSchema,
  buttonsSchema,
  formatSchema,
  listSchema,
  mentionsSchema,
  type Reply,
  RESERVED_REPLY_KEYS,
} from '../reply.js';
import { closedObject, oneOf, oneOrMany } from '../validation.js';
import { mapOf, section, wholeNumber } from './fields.js';
import { type HttpAction, httpActionSchema } from './handler.js';
import { queueActionSchema, SET_BY_OPERATOR } from './queue.js';
import { templateSchema } from './template.js';

const DAY_MS = 86_400_000;

/** RE2 matches in linear time, so no pattern can be made to backtrack for minutes. */
export function compilePattern(pattern: string): (text: string) => boolean {
  const compiled = RE2JS.compile(pattern);
  // Linear in the pattern's size too, which counted repeats can multiply.
  if (compiled.programSize() > LIMITS.patternSteps)
    throw new Error(`it expands to over ${LIMITS.patternSteps} steps`);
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
  z
    .string()
    .overwrite((name) => name.replace(/^\//, '').toLowerCase())
    .regex(/^[^\s/]{1,64}$/, 'must be one word, such as "start"'),
);

const ORIGINS = ['user', 'bot', 'self'] as const;
export type Origin = (typeof ORIGINS)[number];

const wordSchema = typedText(z.string().min(1).max(256));

/** An empty condition is refused, not left out: the route would match more than was meant. */
function condition<Value>(schema: z.ZodType<Value>): z.ZodOptional<z.ZodType<Value>> {
  return z
    .preprocess((value, context) => {
      const message = 'is empty: give it a value (in quotes if it starts with #), or remove the key';
      if (value === null) context.addIssue({ code: 'custom', message });
      return value;
    }, schema)
    .optional();
}

const conditionSchema = mapOf(
  closedObject({
    type: condition(oneOrMany(oneOf(EVENT_TYPES))),
    platform_type: condition(oneOrMany(wordSchema)),
    channel: condition(oneOrMany(channelSchema)),
    bot: condition(oneOrMany(nameSchema)),
    from: condition(oneOrMany(oneOf(ORIGINS))),
    command: condition(oneOrMany(commandNameSchema)),
    text: condition(patternSchema),
    /** A value, or a prefix followed by `*`. */
    button: condition(oneOrMany(wordSchema)),
  }),
  'command',
);
export type Condition = z.infer<typeof conditionSchema>;

/** What a configured message may have beside its text. */
export const trimmingsShape = {
  format: formatSchema.optional(),
  buttons: buttonsSchema.optional(),
  list: listSchema.optional(),
  attachments: attachmentsSchema.optional(),
  mentions: mentionsSchema.optional(),
};

export function checkTrimmings(
  { buttons, list }: Pick<Reply, 'buttons' | 'list'>,
  context: z.RefinementCtx,
): void {
  if (buttons && list)
    context.addIssue({ code: 'custom', path: ['list'], message: 'cannot be given with "buttons"' });
}

const replyActionSchema = section(
  {
    text: templateSchema.optional(),
    message: nameSchema.optional(),
    ...trimmingsShape,
    quote: z.boolean().optional(),
  },
  RESERVED_REPLY_KEYS,
)
  .superRefine(checkTrimmings)
  .refine(({ message, text }) => (message === undefined) !== (text === undefined), {
    error: 'needs either "message" or "text"',
    when: ({ issues }) => issues.length === 0,
  });
export type ReplyAction = z.infer<typeof replyActionSchema>;

export const retrySchema = section({
  attempts: wholeNumber(1, LIMITS.attempts).default(8),
  initial_delay_ms: wholeNumber(0, DAY_MS).default(500),
  max_delay_ms: wholeNumber(0, DAY_MS).default(60_000),
  /** How long work may wait, using no attempt, while the other side is down. */
  max_wait_ms: wholeNumber(0, 7 * DAY_MS).default(DAY_MS),
}).prefault({});
export type RetryPolicy = z.infer<typeof retrySchema>;

export const routeSchema = section(
  {
    when: conditionSchema.optional(),
    name: nameSchema.optional(),
    reply: replyActionSchema.optional(),
    http: httpActionSchema.optional(),
    handler: nameSchema.optional().describe('The id of one of the "handlers".'),
    queue: queueActionSchema.optional().describe('Gives the event to workers, through a RabbitMQ queue.'),
    concurrency: wholeNumber(1, 10_000).optional(),
    retry: retrySchema,
  },
  { drop_in: 'drop-in', handover: 'handover to people' },
)
  .refine(({ reply, http, handler, queue }) => [reply, http, handler, queue].filter(Boolean).length === 1, {
    error: 'needs exactly one action: "reply", "http", "handler" or "queue"',
    // A misspelt or unsupported action has been named already.
    when: ({ issues }) => issues.length === 0,
  })
  .refine(({ queue, concurrency }) => queue?.shared === undefined || concurrency === undefined, {
    path: ['concurrency'],
    error: SET_BY_OPERATOR,
  });
export type Route = z.infer<typeof routeSchema> & { http?: HttpAction };
