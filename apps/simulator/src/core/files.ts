import type { UploadedFile } from '../http/form.js';
import type { AttachmentKind, InboundAttachment } from './types.js';

export const MEBIBYTE = 1024 * 1024;
const STORED_BYTES_MAX = 256 * MEBIBYTE;
const STORED_FILES_MAX = 10_000;

const DEFAULTS: Record<AttachmentKind, { name: string; mimeType: string }> = {
  image: { name: 'image.jpg', mimeType: 'image/jpeg' },
  video: { name: 'video.mp4', mimeType: 'video/mp4' },
  animation: { name: 'animation.mp4', mimeType: 'video/mp4' },
  audio: { name: 'audio.mp3', mimeType: 'audio/mpeg' },
  voice: { name: 'voice.ogg', mimeType: 'audio/ogg' },
  document: { name: 'document.pdf', mimeType: 'application/pdf' },
  sticker: { name: 'sticker.webp', mimeType: 'image/webp' },
};

export type StoredFile = UploadedFile;

export function toFile({ kind, bytes, name, mimeType }: InboundAttachment): StoredFile {
  return {
    name: name ?? DEFAULTS[kind].name,
    mimeType: mimeType ?? DEFAULTS[kind].mimeType,
    bytes: Buffer.from(bytes),
  };
}

/** The latest files of one bot, by the platform's id for them. */
export class FileStore<File extends StoredFile = StoredFile> {
  readonly #files = new Map<string, File>();
  #bytes = 0;

  get(id: string): File | undefined {
    return this.#files.get(id);
  }

  add(id: string, file: File): void {
    this.#files.set(id, file);
    this.#bytes += file.bytes.length;
    for (const [oldestId, oldest] of this.#files) {
      if (this.#bytes <= STORED_BYTES_MAX && this.#files.size <= STORED_FILES_MAX) return;
      this.#files.delete(oldestId);
      this.#bytes -= oldest.bytes.length;
    }
  }
}
