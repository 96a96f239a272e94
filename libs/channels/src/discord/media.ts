import type { Attachment, BotEvent, DiscordBot } from '#contracts';
import type { PlatformResponse } from '../adapter.js';
import { type Fields, readFields, readId, readList, readString } from '../shared/fields.js';
import type { DownloadPlan, FileLocation, MediaAdapter, MediaSource, NoFile } from '../shared/media.js';
import { isSnowflake } from './interaction.js';
import { discordRequest } from './request.js';
import { isUserInstall, tenantOfGuild } from './tenant.js';

/** The link holds the URL, and must fit in a request line. */
const URL_LENGTH_MAX = 2048;

function urlAmong(files: readonly unknown[], id: string): string | undefined {
  const url = readString(files.map(readFields).find((file) => file.id === id)?.url);
  return url !== undefined && url.length <= URL_LENGTH_MAX ? url : undefined;
}

/** A forwarded message keeps its files in a snapshot of the original. */
function urlIn(message: Fields, id: string): string | undefined {
  const originals = readList(message.message_snapshots).map((snapshot) => readFields(snapshot).message);
  const files = [message, ...originals].flatMap((holder) => readList(readFields(holder).attachments));
  return urlAmong(files, id);
}

/** `raw` is a message from the Gateway, or an interaction with an upload or a target message. */
function sourceOf({ raw, chat }: BotEvent, { id }: Attachment): MediaSource {
  const item = readFields(raw);
  const resolved = readFields(readFields(item.data).resolved);
  const guild_id = isUserInstall(item) ? undefined : chat?.guild_id;
  for (const message of [item, ...Object.values(readFields(resolved.messages)).map(readFields)]) {
    const url = urlIn(message, id);
    if (url !== undefined)
      return { id, guild_id, url, channel_id: readId(message.channel_id), message_id: readId(message.id) };
  }
  return { id, guild_id, url: urlAmong(Object.values(readFields(resolved.attachments)), id) };
}

/** `ex` is Unix seconds in hex. A URL without one does not expire. */
function hasExpired(url: string, nowMs: number): boolean {
  return Number.parseInt(URL.parse(url)?.searchParams.get('ex') ?? '', 16) * 1000 <= nowMs;
}

function readMessage(id: string, { status, body }: PlatformResponse): FileLocation | NoFile | undefined {
  if (status !== 200 && status !== 404) return undefined;
  const url = urlIn(readFields(body), id);
  return url === undefined ? 'gone' : { url, headers: {} };
}

function plan(bot: DiscordBot, source: MediaSource, nowMs: number): DownloadPlan {
  const { id, url, channel_id = '', message_id = '' } = source;
  const known = url === undefined || hasExpired(url, nowMs) ? undefined : { url, headers: {} };
  // An upload to a command is in no message, so nothing can renew its URL.
  if (!isSnowflake(channel_id) || !isSnowflake(message_id)) return { known };
  const request = discordRequest(bot, 'GET', `/channels/${channel_id}/messages/${message_id}`);
  return { known, lookup: { request, read: (response) => readMessage(id, response) } };
}

export const discordMedia: MediaAdapter<DiscordBot> = {
  sourceOf,
  tenantOf: (bot, { guild_id }) => tenantOfGuild(bot, guild_id),
  plan,
};
