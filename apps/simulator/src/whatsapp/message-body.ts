import { z } from 'zod';
import { allDistinct, hasScheme } from '../core/text.js';
import type { Button } from '../core/types.js';
import { isUserId } from './identity.js';

const LIST_ROWS_MAX = 10;

/** Meta does not say what it counts. UTF-16 units are the strictest reading. */
function textUpTo(unitsMax: number): z.ZodString {
  return z
    .string()
    .refine((text) => text.length <= unitsMax, `must be at most ${unitsMax} characters long`)
    .refine((text) => text.trim() !== '', 'must not be blank')
    .refine((text) => text.isWellFormed(), 'must be valid Unicode');
}

const frame = {
  header: z.object({ type: z.string(), text: textUpTo(60).optional() }).optional(),
  footer: z.object({ text: textUpTo(60) }).optional(),
};

const replyButtons = z.object({
  ...frame,
  type: z.literal('button'),
  body: z.object({ text: textUpTo(1024) }),
  action: z.object({
    buttons: z
      .array(
        z.object({ type: z.literal('reply'), reply: z.object({ id: textUpTo(256), title: textUpTo(20) }) }),
      )
      .min(1)
      .max(3)
      .refine((buttons) => allDistinct(buttons.map(({ reply }) => reply.id)), 'ids must differ')
      .refine((buttons) => allDistinct(buttons.map(({ reply }) => reply.title)), 'titles must differ'),
  }),
});

const listRow = z.object({
  id: textUpTo(200),
  title: textUpTo(24),
  description: z.string().max(72).optional(),
});

const list = z.object({
  ...frame,
  type: z.literal('list'),
  body: z.object({ text: textUpTo(4096) }),
  action: z.object({
    button: textUpTo(20),
    sections: z
      .array(z.object({ title: textUpTo(24).optional(), rows: z.array(listRow).min(1) }))
      .min(1)
      .refine(
        (sections) => sections.flatMap(({ rows }) => rows).length <= LIST_ROWS_MAX,
        `must hold at most ${LIST_ROWS_MAX} rows in all`,
      )
      .refine(
        (sections) => allDistinct(sections.flatMap(({ rows }) => rows.map(({ id }) => id))),
        'row ids must differ',
      ),
  }),
});

const link = z.object({
  ...frame,
  type: z.literal('cta_url'),
  body: z.object({ text: textUpTo(1024) }),
  action: z.object({
    name: z.literal('cta_url'),
    parameters: z.object({
      display_text: textUpTo(20),
      url: z.string().refine((url) => hasScheme(url, 'http', 'https'), 'must be an HTTP URL'),
    }),
  }),
});

const envelope = {
  messaging_product: z.literal('whatsapp'),
  recipient_type: z.enum(['individual', 'group']).optional(),
  to: z.string().min(1).optional(),
  recipient: z.string().refine(isUserId, 'must be a business-scoped user id').optional(),
  context: z.object({ message_id: z.string().min(1) }).optional(),
  biz_opaque_callback_data: z.string().max(512).optional(),
};

export const messageBody = z.discriminatedUnion('type', [
  z.object({
    ...envelope,
    type: z.literal('text').optional(),
    text: z.object({ body: textUpTo(4096), preview_url: z.boolean().optional() }),
  }),
  z.object({
    ...envelope,
    type: z.literal('interactive'),
    interactive: z.discriminatedUnion('type', [replyButtons, list, link]),
  }),
]);

/** Reply buttons make one row; a list makes a row for each of its own. */
export function contentOf(message: z.infer<typeof messageBody>): { text: string; buttons: Button[][] } {
  if (message.type !== 'interactive') return { text: message.text.body, buttons: [] };
  const { interactive } = message;
  const { text } = interactive.body;
  switch (interactive.type) {
    case 'button':
      return {
        text,
        buttons: [interactive.action.buttons.map(({ reply }) => ({ label: reply.title, value: reply.id }))],
      };
    case 'list': {
      const rows = interactive.action.sections.flatMap((section) => section.rows);
      return { text, buttons: rows.map(({ title, id }) => [{ label: title, value: id }]) };
    }
    case 'cta_url': {
      const { display_text: label, url } = interactive.action.parameters;
      return { text, buttons: [[{ label, url }]] };
    }
  }
}
