import type { Attachment } from '#contracts';
import { readEach, readFields, readId, readName, readNumber } from '../shared/fields.js';

const MEDIA_TYPE = /^(image|video|audio)\//;

function readAttachment(value: unknown): Attachment | undefined {
  const file = readFields(value);
  const id = readId(file.id);
  if (id === undefined) return undefined;
  const mime_type = readName(file.content_type);
  return {
    kind: typeof file.waveform === 'string' ? 'voice' : (MEDIA_TYPE.exec(mime_type ?? '')?.[1] ?? 'document'),
    id,
    name: readName(file.filename),
    mime_type,
    size: readNumber(file.size),
    width: readNumber(file.width),
    height: readNumber(file.height),
    duration_seconds: readNumber(file.duration_secs),
  };
}

/** Discord's own URLs stay in the event's `raw`, where a media link finds them by id. */
export function readAttachments(list: unknown): Attachment[] {
  return readEach(list, readAttachment);
}
