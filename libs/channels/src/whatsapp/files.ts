import { MIB } from '#contracts';
import type { Concession, FilePart } from '../adapter.js';
import { carriageOf, essenceOf, type File, type FileKind } from '../shared/files.js';
import type { Payload } from '../shared/reply.js';

interface MediaType {
  type: string;
  bytesMax: number;
  /** The only formats that it may have. */
  formats?: RegExp;
  takesCaption: boolean;
}

const DOCUMENT: MediaType = { type: 'document', bytesMax: 100 * MIB, takesCaption: true };
const VIDEO: MediaType = {
  type: 'video',
  bytesMax: 16 * MIB,
  formats: /^video\/(mp4|3gpp)$/,
  takesCaption: true,
};
const AUDIO: MediaType = {
  type: 'audio',
  bytesMax: 16 * MIB,
  formats: /^audio\/(aac|amr|mpeg|mp4|ogg)$/,
  takesCaption: false,
};

const MEDIA_TYPES: Record<FileKind, MediaType> = {
  image: { type: 'image', bytesMax: 5 * MIB, formats: /^image\/(jpeg|png)$/, takesCaption: true },
  sticker: { type: 'sticker', bytesMax: 500 * 1024, formats: /^image\/webp$/, takesCaption: false },
  video: VIDEO,
  animation: VIDEO,
  audio: AUDIO,
  voice: AUDIO,
  document: DOCUMENT,
};

/** One message, before it is addressed. With `upload`, its media still lacks the id that the upload will give. */
export interface Draft {
  type: string;
  content: Payload;
  upload?: FilePart;
}

/** A format that WhatsApp cannot show, such as GIF, goes as a document. */
export function mediaTypeOf({ kind, mimeType }: File): MediaType {
  const media = MEDIA_TYPES[kind];
  return mimeType && media.formats?.test(essenceOf(mimeType)) === false ? DOCUMENT : media;
}

export function toFileDraft(
  file: File,
  caption: string | undefined,
  concessions: readonly Concession[],
): Draft {
  const { type, bytesMax } = mediaTypeOf(file);
  const carriage = carriageOf(file, { field: 'file', bytesMax }, concessions);
  const content = {
    caption,
    filename: type === 'document' ? file.name : undefined,
    voice: type === 'audio' && file.kind === 'voice' ? true : undefined,
  };
  return 'part' in carriage
    ? { type, content, upload: carriage.part }
    : { type, content: { ...carriage, ...content } };
}
