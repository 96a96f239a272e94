import { z } from 'zod';
import { isRecord, jsonBytes } from './json.js';
import { LIMITS } from './limits.js';
import { oneOf } from './validation.js';

export const CHANNELS = ['telegram', 'discord', 'whatsapp'] as const;
export type Channel = (typeof CHANNELS)[number];
export const channelSchema = oneOf(CHANNELS);

/** Text that a person may have typed without quotes, such as `2024`. */
export function typedText(text: z.ZodString): z.ZodType<string> {
  return z.preprocess((value, context) => {
    if (typeof value !== 'number') return value;
    if (!Number.isSafeInteger(value)) {
      context.addIssue({ code: 'custom', message: 'would lose digits as a number; put it in quotes' });
    }
    return String(value);
  }, text);
}

/** The id of a tenant or a bot, or the name of a route. */
export const nameSchema = typedText(
  z
    .string()
    .regex(
      /^[A-Za-z0-9][\w.-]{0,63}$/,
      'must be 1 to 64 letters, digits, dots, dashes or underscores, the first a letter or digit',
    ),
);

export const platformIdSchema = typedText(
  z
    .string()
    .max(LIMITS.platformIdLength)
    .regex(/^[!-~]+$/, 'must be a platform id: printable ASCII with no spaces'),
);

/** For looking a chat up. A send to a channel's @username is recorded in lower case. */
export const chatFilterSchema = platformIdSchema.overwrite((id) =>
  id.startsWith('@') ? id.toLowerCase() : id,
);

export const digitsSchema = typedText(z.string().regex(/^\d{1,20}$/, 'must be an id of 1 to 20 digits'));

export const httpUrlSchema = z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).max(2048);

/** Whether a URL has a user or a password, which would be shown wherever the URL is. */
export function holdsCredentials(url: string): boolean {
  const parsed = URL.parse(url);
  return Boolean(parsed?.username || parsed?.password);
}

export const timeSchema = z.iso.datetime({ offset: true });

/** Any JSON object up to a size, passed on untouched: parsing it as a record would drop a `__proto__` key. */
export function jsonObject(bytesMax: number): z.ZodType<Record<string, unknown>> {
  return z
    .custom<Record<string, unknown>>(isRecord, 'must be an object')
    .refine((value) => jsonBytes(value) <= bytesMax, `must be at most ${bytesMax} bytes as JSON`);
}

/** `es_mx` and `ES-MX` are both `es-mx`. */
export function normalizeLanguage(tag: string): string {
  return tag.trim().replaceAll('_', '-').toLowerCase();
}
