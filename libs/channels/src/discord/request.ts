import type { DiscordBot } from '#contracts';
import type { HttpMethod, PlatformRequest } from '../adapter.js';

// Discord's edge may block a client that does not name itself in this form.
export const USER_AGENT = 'DiscordBot (https://relevo.invalid, 0.1)';

/** A request whose credential is the interaction's token in its path, which follows `/v10`. */
export function interactionRequest(method: HttpMethod, path: string, body?: object): PlatformRequest {
  return {
    method,
    path: `/v10${path}`,
    headers: { ...(body && { 'content-type': 'application/json' }), 'user-agent': USER_AGENT },
    ...(body && { body }),
    repeatable: method !== 'POST',
  };
}

/** A request with the bot's token. `path` follows `/v10`. */
export function discordRequest(
  bot: DiscordBot,
  method: HttpMethod,
  path: string,
  body?: object,
): PlatformRequest {
  const request = interactionRequest(method, path, body);
  return { ...request, headers: { ...request.headers, authorization: `Bot ${bot.token}` } };
}
