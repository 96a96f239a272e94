import { MEBIBYTE, toFile } from '../core/files.js';
import { hasScheme } from '../core/text.js';
import type { AttachmentKind, SentAttachment } from '../core/types.js';
import type { JsonObject } from '../http/exchange.js';
import { BadRequest, type Call } from './call.js';
import { asText } from './parameters.js';

const PHOTO_BYTES_MAX = 10 * MEBIBYTE;
const FILE_BYTES_MAX = 50 * MEBIBYTE;

export type MediaField = 'photo' | Exclude<AttachmentKind, 'image'>;

/** `source` is an id, a URL or `attach://<part>`; without one, the file is the part named like the field. */
export function readFile(
  { bot, request }: Call,
  field: MediaField,
  source: unknown,
): { attachment: SentAttachment; fields: JsonObject } {
  const kind = field === 'photo' ? 'image' : field;
  const text = asText(source);
  const upload = request.form?.files.get(text === '' ? field : text.replace(/^attach:\/\//, ''));
  if (upload) {
    const { name, bytes } = upload;
    if (bytes.length === 0) throw new BadRequest('file must be non-empty');
    if (bytes.length > (kind === 'image' ? PHOTO_BYTES_MAX : FILE_BYTES_MAX))
      throw new BadRequest('file is too big');
    return { attachment: { kind, name, bytes }, fields: bot.files.attach(kind, upload) };
  }
  if (text === '') throw new BadRequest(`there is no ${field} in the request`);
  if (hasScheme(text, 'http', 'https')) {
    return { attachment: { kind, url: text }, fields: bot.files.attach(kind, toFile({ kind, bytes: '' })) };
  }
  const known = bot.files.get(text);
  if (!known) throw new BadRequest('wrong file identifier/HTTP URL specified');
  return { attachment: { kind, id: text }, fields: bot.files.attach(kind, known) };
}
