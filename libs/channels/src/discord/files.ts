import { MIB, quote } from '#contracts';
import type { FilePart } from '../adapter.js';
import { bytesOf, carriageOf, type File, refuseTooLarge } from '../shared/files.js';
import { type Refusal, refuse } from '../shared/refusal.js';
import { runsOf } from '../shared/runs.js';
import { isSnowflake } from './interaction.js';

const FILE_BYTES_MAX = 10 * MIB;
/** Of the 25 MiB in a request, one is left for the message and the form around the files. */
const REQUEST_BYTES_MAX = 24 * MIB;
const STICKERS_MAX = 3;

export function stickersIn(files: File[]): string[] {
  return files.flatMap(({ source }) => ('id' in source ? [source.id] : []));
}

/** An id can only be a sticker's, and only a channel message takes stickers. */
export function refuseFiles(files: File[], isInteraction: boolean): Refusal | undefined {
  const stickers = stickersIn(files);
  const misfit = files.find(
    ({ kind, source }) => 'id' in source && (kind !== 'sticker' || !isSnowflake(source.id)),
  );
  const [id] = stickersIn(misfit ? [misfit] : []);
  if (id !== undefined)
    return refuse(
      'unsupported_attachment',
      `Discord takes only a sticker by id, and ${quote(id)} is not one`,
    );
  if (stickers.length > (isInteraction ? 0 : STICKERS_MAX)) {
    return refuse(
      'unsupported_attachment',
      `Discord takes ${STICKERS_MAX} stickers in a channel message, and none in an answer to an interaction`,
    );
  }
  return refuseTooLarge(files, () => FILE_BYTES_MAX, 'Discord');
}

/** The uploads of each message. A file that is still to be fetched counts as the largest that it may be. */
export function groupUploads(files: File[]): FilePart[][] {
  const fits = (file: File, run: File[]): boolean =>
    [file, ...run].reduce((sum, it) => sum + (bytesOf(it) ?? FILE_BYTES_MAX), 0) <= REQUEST_BYTES_MAX;
  const uploads = files.filter(({ source }) => !('id' in source));
  return runsOf(uploads, fits).map((run) =>
    run.flatMap((file, index) => {
      const carriage = carriageOf(file, { field: `files[${index}]`, bytesMax: FILE_BYTES_MAX }, ['uploaded']);
      return 'part' in carriage ? [carriage.part] : [];
    }),
  );
}
