import type { WhatsAppBot } from '#contracts';
import type { PlatformResponse } from '../adapter.js';
import { readFields, readString } from '../shared/fields.js';
import type { DownloadPlan, FileLocation, MediaAdapter, MediaSource, NoFile } from '../shared/media.js';
import { findNumber } from './numbers.js';
import { graphRequest } from './request.js';

/** Graph's answer to an id that it does not know, or no longer does. */
const INVALID_PARAMETER = 100;

function readMedia(
  accessToken: string,
  { status, body }: PlatformResponse,
): FileLocation | NoFile | undefined {
  const url = readString(readFields(body).url);
  if (status === 200 && url !== undefined)
    return { url, headers: { authorization: `Bearer ${accessToken}` } };
  return status === 404 || readFields(readFields(body).error).code === INVALID_PARAMETER ? 'gone' : undefined;
}

/** Any URL in the webhook is ignored: it lasts five minutes, and the id seven days. */
function plan(bot: WhatsAppBot, { id, account_id }: MediaSource): DownloadPlan {
  const number = findNumber(bot, account_id);
  if (number === undefined) return {};
  // With the number named, a token that tenants share cannot reach another number's files.
  const path = `/${encodeURIComponent(id)}?phone_number_id=${number.phone_number_id}`;
  return {
    lookup: {
      request: graphRequest(bot, number, 'GET', path),
      read: (response) => readMedia(number.access_token, response),
    },
  };
}

export const whatsAppMedia: MediaAdapter<WhatsAppBot> = {
  sourceOf: ({ account_id }, { id }) => ({ id, account_id }),
  tenantOf: (bot, { account_id }) => findNumber(bot, account_id)?.tenant,
  plan,
};
