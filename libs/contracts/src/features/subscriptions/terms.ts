import { z } from 'zod';
import { wholeNumber } from '../../config/fields.js';
import { timeSchema, typedText } from '../../primitives.js';
import { oneOf } from '../../validation.js';
import { SUBSCRIPTION_LIMITS } from './limits.js';

export const topicSchema = typedText(
  z
    .string()
    .overwrite((topic) => topic.toLowerCase())
    .regex(
      /^[a-z\d][\w.-]{0,63}$/,
      'must be a topic: 1 to 64 letters, digits, dots, dashes or underscores, the first a letter or digit',
    ),
);

export const durationShape = {
  expires_in_seconds: wholeNumber(1, SUBSCRIPTION_LIMITS.durationSeconds)
    .nullish()
    .describe('With no expiry, it lasts until it is ended.'),
  extend: z
    .boolean('must be true or false')
    .nullish()
    .describe('Adds "expires_in_seconds" to the time that is left, in place of replacing it.'),
};

export const expiryShape = {
  expires_at: timeSchema
    .refine((time) => /^[2-8]|^19/.test(time), 'must be in the years 1900 to 8999')
    .nullish(),
  ...durationShape,
};
export type SubscriptionExpiry = z.infer<z.ZodObject<typeof expiryShape>>;

export const reachSchema = oneOf(['chat', 'private'])
  .nullish()
  .describe(
    'Where broadcasts go when it is made in a group. Left out: "private" if it has an expiry, else "chat".',
  );

export function checkExpiry(
  { expires_at, expires_in_seconds, extend }: SubscriptionExpiry,
  context: z.RefinementCtx,
): void {
  if (expires_at && expires_in_seconds)
    context.addIssue({
      code: 'custom',
      path: ['expires_at'],
      message: 'cannot be given with "expires_in_seconds"',
    });
  if (extend && !expires_in_seconds)
    context.addIssue({ code: 'custom', path: ['extend'], message: 'needs "expires_in_seconds"' });
}
