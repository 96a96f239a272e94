import { z } from 'zod';
import type { JsonObject } from '../http/exchange.js';
import { BadRequest, nested, type Call } from './call.js';
import { readFormatted } from './formatting.js';
import { readFile, type MediaField } from './input-file.js';
import type { Draft } from './message-methods.js';
import { asNested, asText } from './parameters.js';

const DICE = ['🎲', '🎯', '🏀', '⚽', '🎳', '🎰'];
const ALBUM_SIZE = 'a media group must include from 2 to 10 items';
const BAD_MEDIA = "can't parse InputMedia";

const album = z
  .array(
    z.looseObject({ type: z.enum(['photo', 'video', 'audio', 'document'], BAD_MEDIA) }, BAD_MEDIA),
    BAD_MEDIA,
  )
  .min(2, ALBUM_SIZE)
  .max(10, ALBUM_SIZE)
  .refine(
    (items) => new Set(items.map(({ type }) => (type === 'video' ? 'photo' : type))).size <= 1,
    "documents and audio can't be mixed with other media types",
  );

const textUpTo = (max: number, fault: string): z.ZodString => z.string(fault).min(1, fault).max(max, fault);
const degrees = (max: number): z.ZodType<number> =>
  z.coerce.number('wrong location').min(-max, 'wrong location').max(max, 'wrong location');

const location = z.object({ latitude: degrees(90), longitude: degrees(180) });
const optionText = textUpTo(100, 'POLL_OPTION_INVALID');
const poll = z.object({
  question: textUpTo(300, 'POLL_QUESTION_INVALID'),
  options: z
    .array(z.union([optionText, z.object({ text: optionText })]), "can't parse options")
    .min(1, 'POLL_ANSWERS_INVALID')
    .max(12, 'POLL_ANSWERS_INVALID'),
});
const invoice = z
  .object({
    title: textUpTo(32, 'TITLE_INVALID'),
    description: textUpTo(255, 'DESCRIPTION_INVALID'),
    payload: textUpTo(128, 'INVOICE_PAYLOAD_INVALID'),
    currency: z.string('CURRENCY_INVALID').regex(/^[A-Z]{3}$/, 'CURRENCY_INVALID'),
    provider_token: z.string().optional(),
    prices: z
      .array(z.object({ label: z.string(), amount: z.int() }), "can't parse prices")
      .min(1, "can't parse prices"),
  })
  .refine(({ currency, prices }) => currency !== 'XTR' || prices.length === 1, 'STARS_INVOICE_INVALID')
  .refine(({ currency, provider_token }) => currency === 'XTR' || provider_token, 'PAYMENT_PROVIDER_INVALID');

export function textDraft(body: JsonObject): Draft {
  const formatted = readFormatted(body, 'text');
  return { ...formatted, fields: { ...formatted } };
}

export function mediaDraft(call: Call, field: MediaField, item = call.body, source = item[field]): Draft {
  const { text, entities } = readFormatted(field === 'sticker' ? {} : item, 'caption');
  const { attachment, fields } = readFile(call, field, source);
  return {
    text,
    entities,
    attachments: [attachment],
    fields: { ...fields, caption: text || undefined, caption_entities: entities },
  };
}

export function albumDrafts(call: Call): Draft[] {
  const media_group_id = String(call.bot.gate.record.sequence);
  return nested(album, call.body.media)
    .map((item) => mediaDraft(call, item.type, item, item.media))
    .map((draft) => ({ ...draft, fields: { ...draft.fields, media_group_id } }));
}

export function locationDraft(body: JsonObject): Draft {
  return { text: '', fields: { location: nested(location, body) } };
}

export function pollDraft({ bot, body }: Call): Draft {
  const { question, options } = nested(poll, { ...body, options: asNested(body.options) });
  return { text: question, fields: { poll: { id: String(bot.gate.record.sequence), question, options } } };
}

export function diceDraft({ bot, body }: Call): Draft {
  const emoji = asText(body.emoji) || '🎲';
  if (!DICE.includes(emoji)) throw new BadRequest('EMOTICON_INVALID');
  return { text: emoji, fields: { dice: { emoji, value: 1 + Math.floor(bot.runtime.random() * 5) } } };
}

export function invoiceDraft(body: JsonObject): Draft {
  const { title, description, currency, prices } = nested(invoice, {
    ...body,
    prices: asNested(body.prices),
  });
  const total_amount = prices.reduce((sum, { amount }) => sum + amount, 0);
  if (total_amount <= 0) throw new BadRequest('CURRENCY_TOTAL_AMOUNT_INVALID');
  return { text: title, fields: { invoice: { title, description, currency, total_amount } } };
}
