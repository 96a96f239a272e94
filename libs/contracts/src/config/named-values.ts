import { z } from 'zod';
import { jsonBytes } from '../json.js';
import { typedText } from '../primitives.js';
import { unlessMissing } from './fields.js';

/** Vars travel with every event, and secrets with every copy of the configuration. */
export const VARS_MAX = { count: 100, bytes: 16 * 1024 };
export const SECRETS_MAX = { count: 50, bytes: 64 * 1024 };
const SECRET_LENGTH_MAX = 16 * 1024;

/** With no dot, which a template would read as a path. */
export const valueNameSchema = z
  .string()
  .regex(
    /^[A-Za-z][\w-]{0,63}$/,
    'must be a letter and up to 63 more letters, digits, dashes or underscores',
  );

export function excessOf(values: Record<string, string>, max: typeof VARS_MAX): string | undefined {
  if (Object.keys(values).length > max.count) return `must have at most ${max.count} names`;
  return jsonBytes(values) > max.bytes ? `must be at most ${max.bytes} bytes as JSON` : undefined;
}

function namedValues(value: z.ZodType<string>, max: typeof VARS_MAX): z.ZodType<Record<string, string>> {
  return z
    .record(valueNameSchema, value, { error: unlessMissing('must hold texts by name') })
    .superRefine((values, context) => {
      const message = excessOf(values, max);
      if (message) context.addIssue({ code: 'custom', message });
    });
}

/** Always text, so that a file and the API agree on what `007` and `true` are. */
const varSchema = z.preprocess(
  (value) => (typeof value === 'boolean' ? String(value) : value),
  typedText(z.string({ error: unlessMissing('must be a text') })),
);

export const varsSchema = namedValues(varSchema, VARS_MAX);

export const secretValueSchema = typedText(
  z
    .string({ error: unlessMissing('must be a text') })
    .min(1, 'must not be empty')
    .max(SECRET_LENGTH_MAX, `must be at most ${SECRET_LENGTH_MAX} characters`)
    // Sealing takes UTF-8, which has no way to write half a surrogate pair.
    .refine((text) => text.isWellFormed(), 'must be valid Unicode'),
);

export const namedSecretsSchema = namedValues(secretValueSchema, SECRETS_MAX);
