import { z } from 'zod';
import { fitsCodePoints, hasScheme } from '../core/text.js';
import type { JsonObject } from '../http/exchange.js';
import { BadRequest, nested } from './call.js';
import { parseHtml } from './html.js';
import { asText } from './parameters.js';

const RAW_BYTES_MAX = 32_768;
const ENTITIES_MAX = 100;
const PARSE_MODES = ['', 'html', 'markdown', 'markdownv2'];
const ENTITY_TYPES =
  'mention hashtag cashtag bot_command url email phone_number bold italic underline strikethrough spoiler blockquote expandable_blockquote code pre text_link text_mention custom_emoji date_time';
const FIELDS = {
  text: { entitiesField: 'entities', codePointsMax: 4096, tooLong: 'message is too long' },
  caption: { entitiesField: 'caption_entities', codePointsMax: 1024, tooLong: 'message caption is too long' },
};

const MALFORMED = "can't parse entities: Can't parse MessageEntity";
const entity = z.looseObject(
  {
    type: z.enum(ENTITY_TYPES.split(' '), `${MALFORMED}: Unsupported type specified`),
    offset: z.int(MALFORMED),
    length: z.int(MALFORMED),
  },
  MALFORMED,
);
const entityList = z.array(entity, MALFORMED).nullish();

export type Entity = z.infer<typeof entity>;

export interface Formatted {
  text: string;
  entities?: Entity[];
}

export function readFormatted(body: JsonObject, field: keyof typeof FIELDS): Formatted {
  const { entitiesField, codePointsMax, tooLong } = FIELDS[field];
  const raw = asText(body[field]);
  const mode = asText(body.parse_mode).toLowerCase();
  if (field === 'text' && raw === '') throw new BadRequest('message text is empty');
  if (!raw.isWellFormed()) throw new BadRequest('text must be encoded in UTF-8');
  if (!PARSE_MODES.includes(mode)) throw new BadRequest('unsupported parse_mode');
  if (Buffer.byteLength(raw) > RAW_BYTES_MAX) throw new BadRequest(tooLong);

  const given = mode === '' ? nested(entityList, body[entitiesField]) : undefined;
  const { text, entities } = mode === 'html' ? parseHtml(raw) : { text: raw, entities: given };
  if (field === 'text' && text.trim() === '') throw new BadRequest('text must be non-empty');
  if (!fitsCodePoints(text, codePointsMax)) throw new BadRequest(tooLong);
  if (!entities?.length) return { text };
  for (const item of entities) checkEntity(text, item);
  // The rest are dropped without a word.
  return { text, entities: entities.slice(0, ENTITIES_MAX) };
}

function checkEntity(text: string, { type, offset, length, url }: Entity): void {
  const fault = (what: string): BadRequest =>
    new BadRequest(`can't parse entities: Entity at UTF-16 offset ${offset} ${what}`);
  if (offset < 0 || length <= 0 || offset + length > text.length)
    throw fault('is empty or ends after the end of the text');
  if (!text.slice(offset, offset + length).isWellFormed()) throw fault('cuts a UTF-16 symbol');
  if (type === 'text_link' && !hasScheme(asText(url), 'http', 'https', 'tg', 'ton'))
    throw fault('has a wrong URL');
}
