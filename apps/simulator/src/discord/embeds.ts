import { z } from 'zod';
import { hasScheme } from '../core/text.js';
import { textUpTo } from './components.js';

const EMBEDS_MAX = 10;
const FIELDS_MAX = 25;
const CHARACTERS_MAX = 6000;

const url = z
  .string()
  .refine((text) => hasScheme(text, 'http', 'https', 'attachment'), 'Not a well formed URL.');

const embed = z.object({
  title: textUpTo(256).nullish(),
  description: textUpTo(4096).nullish(),
  url: url.nullish(),
  image: z.object({ url }).nullish(),
  thumbnail: z.object({ url }).nullish(),
  footer: z.object({ text: textUpTo(2048) }).nullish(),
  author: z.object({ name: textUpTo(256) }).nullish(),
  fields: z
    .array(z.object({ name: textUpTo(256), value: textUpTo(1024) }))
    .max(FIELDS_MAX)
    .nullish(),
});

export const embedList = z
  .array(embed)
  .max(EMBEDS_MAX)
  .refine(
    (embeds) => Array.from(embeds.map(textOf).join('')).length <= CHARACTERS_MAX,
    `Embed size exceeds maximum size of ${CHARACTERS_MAX}`,
  );

function textOf({ title, description, footer, author, fields }: z.infer<typeof embed>): string {
  return [
    title,
    description,
    footer?.text,
    author?.name,
    ...(fields ?? []).map(({ name, value }) => name + value),
  ].join('');
}
