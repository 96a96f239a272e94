import { MIB } from '#contracts';
import type { Concession, FilePart } from '../adapter.js';
import { carriageOf, type File, type FileKind } from '../shared/files.js';
import { runsOf } from '../shared/runs.js';
import type { Draft } from './draft.js';
import type { Formatted } from './entities.js';

/** `album` is shared by the kinds that one album may mix. */
const KINDS: Record<FileKind, { method: string; field: string; album?: string }> = {
  image: { method: 'sendPhoto', field: 'photo', album: 'visual' },
  video: { method: 'sendVideo', field: 'video', album: 'visual' },
  audio: { method: 'sendAudio', field: 'audio', album: 'audio' },
  document: { method: 'sendDocument', field: 'document', album: 'document' },
  animation: { method: 'sendAnimation', field: 'animation' },
  voice: { method: 'sendVoice', field: 'voice' },
  sticker: { method: 'sendSticker', field: 'sticker' },
};

/** The files of one message: one, or an album. */
type Group = [File, ...File[]];

export function bytesMaxOf({ kind }: File): number {
  return (kind === 'image' ? 10 : 50) * MIB;
}

/** `lastAlone` is for a keyboard, which an album cannot carry. */
export function groupFiles(files: File[], lastAlone: boolean): Group[] {
  return runsOf(files, (file, [first]) => {
    const { album } = KINDS[file.kind];
    return album !== undefined && album === KINDS[first.kind].album && !(lastAlone && file === files.at(-1));
  });
}

export function takesCaption(group: Group, hasKeyboard: boolean): boolean {
  return group[0].kind !== 'sticker' && !(hasKeyboard && group.length > 1);
}

export function toFileDraft(
  group: Group,
  caption: Formatted | undefined,
  concessions: readonly Concession[],
): Draft {
  const files: FilePart[] = [];
  const refer = (file: File, field: string): string | undefined => {
    const carriage = carriageOf(file, { field, bytesMax: bytesMaxOf(file) }, concessions);
    if ('id' in carriage) return carriage.id;
    if ('link' in carriage) return carriage.link;
    files.push(carriage.part);
    return undefined;
  };
  const captioned = { caption: caption?.text, caption_entities: caption?.entities };
  if (group.length === 1) {
    const { method, field } = KINDS[group[0].kind];
    return { method, params: { [field]: refer(group[0], field), ...captioned }, files };
  }
  const media = group.map((file, index) => ({
    type: KINDS[file.kind].field,
    media: refer(file, `file${index}`) ?? `attach://file${index}`,
    ...(index === 0 && captioned),
  }));
  return { method: 'sendMediaGroup', params: { media }, files };
}
