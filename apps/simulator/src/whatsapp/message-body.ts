import { z } from 'zod';
import { allDistinct, hasScheme } from '../core/text.js';
import { isUserId } from './identity.js';
import { templateUse } from './template-use.js';

const LIST_ROWS_MAX = 10;

/** Meta does not say what it counts. UTF-16 units are the strictest reading. */
function textUpTo(unitsMax: number): z.ZodString {
  return z
    .string()
    .refine((text) => text.length <= unitsMax, `must be at most ${unitsMax} characters long`)
    .refine((text) => text.trim() !== '', 'must not be blank')
    .refine((text) => text.isWellFormed(), 'must be valid Unicode');
}

const httpUrl = z.string().refine((url) => hasScheme(url, 'http', 'https'), 'must be an HTTP URL');

const media = z
  .object({
    id: z.string().optional(),
    link: httpUrl.optional(),
    caption: z.string().max(1024).optional(),
    filename: z.string().optional(),
    voice: z.boolean().optional(),
  })
  .refine(({ id, link }) => (id === undefined) !== (link === undefined), 'must have either an id or a link');
const nameless = media.refine(({ filename }) => filename === undefined, 'takes no filename');
const bare = nameless.refine(({ caption }) => caption === undefined, 'takes no caption');

const mediaByType = {
  image: nameless.optional(),
  video: nameless.optional(),
  document: media.optional(),
  audio: bare.optional(),
  sticker: bare.optional(),
};

const header = z
  .object({
    ...mediaByType,
    type: z.enum(['text', 'image', 'video', 'document']),
    text: textUpTo(60).optional(),
  })
  .refine((fields) => fields[fields.type], 'must have what its type names');

const frame = {
  header: header.optional(),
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
  header: header.refine(({ type }) => type === 'text', 'must be text').optional(),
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
      url: httpUrl,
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

const interactive = z.discriminatedUnion('type', [replyButtons, list, link]);

export const messageBody = z.discriminatedUnion('type', [
  z.object({
    ...envelope,
    type: z.literal('text').optional(),
    text: z.object({ body: textUpTo(4096), preview_url: z.boolean().optional() }),
  }),
  z.object({ ...envelope, type: z.literal('interactive'), interactive }),
  z
    .object({
      ...envelope,
      ...mediaByType,
      type: z.literal(['image', 'video', 'document', 'audio', 'sticker']),
    })
    .refine((message) => message[message.type], 'must have the object that its type names'),
  z.object({ ...envelope, type: z.literal('template'), template: templateUse }),
  z.object({
    ...envelope,
    type: z.literal('reaction'),
    reaction: z.object({ message_id: z.string(), emoji: z.union([z.literal(''), z.emoji()]) }),
  }),
  z.object({
    ...envelope,
    type: z.literal('location'),
    location: z.object({
      latitude: z.coerce.number().min(-90).max(90),
      longitude: z.coerce.number().min(-180).max(180),
    }),
  }),
  z.object({
    ...envelope,
    type: z.literal('contacts'),
    contacts: z.array(z.object({ name: z.object({ formatted_name: z.string() }) })).min(1),
  }),
]);

export const readReceipt = z.object({
  messaging_product: z.literal('whatsapp'),
  status: z.literal('read'),
  message_id: z.string(),
  typing_indicator: z.object({ type: z.literal('text') }).optional(),
});

export type MessageBody = z.infer<typeof messageBody>;
export type Interactive = z.infer<typeof interactive>;
export type MediaObject = z.infer<typeof media>;
