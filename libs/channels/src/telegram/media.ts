import { MIB, type TelegramBot } from '#contracts';
import type { PlatformResponse } from '../adapter.js';
import { readFields, readString } from '../shared/fields.js';
import type { FileLocation, MediaAdapter, NoFile } from '../shared/media.js';
import { telegramRequest } from './request.js';

/** A bot may download no more, but may send anything again by its id. */
const DOWNLOAD_BYTES_MAX = 20 * MIB;

function readFile(bot: TelegramBot, { status, body }: PlatformResponse): FileLocation | NoFile | undefined {
  const { result, description } = readFields(body);
  if (status === 400) return /too big/i.test(readString(description) ?? '') ? 'too_large' : 'gone';

  const segments = readString(readFields(result).file_path)?.toWellFormed().split('/');
  // A server in local mode names a file on its own disk, from the root, and serves none.
  if (segments === undefined || segments.some((segment) => /^\.{0,2}$/.test(segment))) return undefined;
  return { path: `/file/bot${bot.token}/${segments.map(encodeURIComponent).join('/')}`, headers: {} };
}

export const telegramMedia: MediaAdapter<TelegramBot> = {
  sourceOf: (_event, { id }) => ({ id }),
  tenantOf: (bot) => bot.tenant,
  plan: (bot, { id }) => ({
    lookup: {
      request: telegramRequest(bot, 'getFile', { file_id: id }),
      read: (response) => readFile(bot, response),
    },
  }),
  // A round video is a `video` too, but its id is not one's. None is that large.
  canSendById: ({ kind, size = 0 }) => kind !== 'video' || size > DOWNLOAD_BYTES_MAX,
};
