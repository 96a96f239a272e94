import { z } from 'zod';
import { LIMITS } from './limits.js';
import { httpUrlSchema, jsonObject, typedText } from './primitives.js';
import { closedObject, notSupportedYet } from './validation.js';

const buttonSchema = closedObject({
  label: typedText(z.string().min(1).max(256)),
  value: typedText(z.string().min(1).max(256)).optional(),
  url: httpUrlSchema.optional(),
}).refine(({ value, url }) => (value === undefined) !== (url === undefined), 'needs either "value" or "url"');
export type Button = z.infer<typeof buttonSchema>;

export const buttonsSchema = z
  .array(z.array(buttonSchema, 'must be a row: a list of buttons').min(1).max(LIMITS.buttonsPerRow))
  .max(LIMITS.buttonRows);

export const replyTextSchema = typedText(
  z.string().max(LIMITS.replyTextLength).regex(/\S/, 'must not be blank'),
);

export const replyShape = {
  text: replyTextSchema,
  format: z
    .literal('plain', {
      error: (issue) => (issue.input === 'markdown' ? notSupportedYet('"markdown" replies') : undefined),
    })
    .optional(),
  buttons: buttonsSchema.optional(),
};

export const RESERVED_REPLY_KEYS = {
  template: 'WhatsApp templates',
  attachments: 'media',
  native: "a platform's own payload",
  send_at: 'scheduling',
  expires_at: 'scheduling',
};

export const replySchema = closedObject(replyShape, RESERVED_REPLY_KEYS);
export type Reply = z.infer<typeof replySchema>;

/** A handler's 200. Many languages write an absent key as `null`, so the two mean the same. */
export const answerSchema = z.compile(
  closedObject({
    replies: z.array(replySchema).max(LIMITS.repliesPerAnswer).nullish(),
    state: jsonObject(LIMITS.stateBytes).nullish(),
    calls: z.array(z.unknown()).max(0, notSupportedYet('platform calls')).nullish(),
    handover: z.null(notSupportedYet('handover to people')).optional(),
  }),
);
export type Answer = z.infer<typeof answerSchema>;
