import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { type OutboundAttachment, quote } from '#contracts';
import type { Concession, FilePart, Form, PlatformRequest } from '../adapter.js';
import { type Refusal, refuse } from './refusal.js';
import { cleanText } from './text.js';

const NAME_LENGTH_MAX = 256;

export type FileKind = NonNullable<OutboundAttachment['kind']>;

export interface File {
  kind: FileKind;
  name: string;
  mimeType: string | undefined;
  source: { id: string } | { url: string; upload: boolean } | { base64: string };
}

const OFFICE = 'application/vnd.openxmlformats-officedocument';

/**
 * The types that some platform shows in the chat, and the documents that WhatsApp takes only under their own type.
 * A type's first extension is its usual one.
 */
const KNOWN_TYPES: [extension: string, mimeType: string, kind: FileKind][] = [
  ['.jpg', 'image/jpeg', 'image'],
  ['.jpeg', 'image/jpeg', 'image'],
  ['.png', 'image/png', 'image'],
  ['.webp', 'image/webp', 'image'],
  ['.gif', 'image/gif', 'animation'],
  ['.mp4', 'video/mp4', 'video'],
  ['.3gp', 'video/3gpp', 'video'],
  ['.mp3', 'audio/mpeg', 'audio'],
  ['.m4a', 'audio/mp4', 'audio'],
  ['.aac', 'audio/aac', 'audio'],
  ['.amr', 'audio/amr', 'audio'],
  ['.ogg', 'audio/ogg', 'audio'],
  ['.opus', 'audio/ogg', 'audio'],
  ['.pdf', 'application/pdf', 'document'],
  ['.txt', 'text/plain', 'document'],
  ['.doc', 'application/msword', 'document'],
  ['.xls', 'application/vnd.ms-excel', 'document'],
  ['.ppt', 'application/vnd.ms-powerpoint', 'document'],
  ['.docx', `${OFFICE}.wordprocessingml.document`, 'document'],
  ['.xlsx', `${OFFICE}.spreadsheetml.sheet`, 'document'],
  ['.pptx', `${OFFICE}.presentationml.presentation`, 'document'],
];

/** `audio/ogg; codecs=opus` is `audio/ogg`. */
export function essenceOf(mimeType: string): string {
  return mimeType.replace(/;.*/, '').toLowerCase();
}

function nameIn(url: string): string {
  const name = posix.basename(URL.parse(url)?.pathname ?? '');
  return unescape(name).slice(-NAME_LENGTH_MAX);
}

function sourceOf({ id, url, upload = false, data = '' }: OutboundAttachment): File['source'] {
  if (id !== undefined) return { id };
  return url === undefined ? { base64: data } : { url: cleanText(url), upload };
}

export function toFile(attachment: OutboundAttachment): File {
  const { kind, url = '', mime_type } = attachment;
  // A name goes into a header of the form.
  const name = cleanText(attachment.name ?? nameIn(url)).replace(/[\p{Cc}"/\\]/gu, '_');
  const given = posix.extname(name).toLowerCase();
  const [extension = '', knownType, knownKind] =
    KNOWN_TYPES.find((known) => (mime_type ? known[1] === essenceOf(mime_type) : known[0] === given)) ?? [];
  return {
    kind: kind ?? knownKind ?? 'document',
    // Discord goes by the extension in choosing what to show.
    name: `${name || 'file'}${given ? '' : extension}`,
    mimeType: mime_type ?? knownType,
    source: sourceOf(attachment),
  };
}

/** Undefined until the file is fetched. */
export function bytesOf({ source }: File): number | undefined {
  return 'base64' in source ? Buffer.byteLength(source.base64, 'base64') : undefined;
}

export function refuseTooLarge(
  files: File[],
  bytesMaxOf: (file: File) => number,
  platform: string,
): Refusal | undefined {
  const file = files.find((it) => (bytesOf(it) ?? 0) > bytesMaxOf(it));
  return (
    file &&
    refuse(
      'attachment_too_large',
      `${quote(file.name)} has ${bytesOf(file)} bytes; ${platform} takes at most ${bytesMaxOf(file)} for this ${file.kind}`,
    )
  );
}

/** How a file reaches a platform: by its id, by a URL that the platform fetches, or in a form. */
export function carriageOf(
  { name, mimeType, source }: File,
  { field, bytesMax }: Pick<FilePart, 'field' | 'bytesMax'>,
  concessions: readonly Concession[],
): { id: string } | { link: string } | { part: FilePart } {
  if ('id' in source) return source;
  if ('url' in source && !source.upload && !concessions.includes('uploaded')) return { link: source.url };
  return {
    part: { field, name, mimeType, bytesMax, source: 'url' in source ? { url: source.url } : source },
  };
}

/** The same request as multipart, whose type the sender writes along with its boundary. */
export function asForm({ body: _body, headers, ...request }: PlatformRequest, form: Form): PlatformRequest {
  const { 'content-type': _type, ...otherHeaders } = headers;
  return { ...request, headers: otherHeaders, form };
}
