import type { WhatsAppBot } from '#contracts';
import type { HttpMethod, PlatformRequest } from '../adapter.js';

/** A Graph API request with a number's token. `path` follows the version. */
export function graphRequest(
  bot: WhatsAppBot,
  number: { access_token: string },
  method: HttpMethod,
  path: string,
  body?: object,
): PlatformRequest {
  return {
    method,
    path: `/${bot.graph_version}${path}`,
    headers: {
      ...(body && { 'content-type': 'application/json' }),
      authorization: `Bearer ${number.access_token}`,
    },
    ...(body && { body }),
    repeatable: method !== 'POST',
  };
}
