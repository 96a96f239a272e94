import type { Destination, DiscordBot } from '#contracts';
import type { HttpMethod, PlatformRequest } from '../adapter.js';
import { discordRequest, interactionRequest } from './request.js';

export type Interaction = NonNullable<Destination['interaction']>;

export const ORIGINAL = '/messages/@original';

export function webhookOf(bot: DiscordBot, token: string): string {
  return `/webhooks/${bot.application_id}/${encodeURIComponent(token.toWellFormed())}`;
}

export function throughToken(
  bot: DiscordBot,
  { token }: Interaction,
  method: HttpMethod,
  path: string,
  body?: object,
): PlatformRequest {
  return interactionRequest(method, webhookOf(bot, token) + path, body);
}

/** A token reaches only messages that were sent with it, which are younger than its interaction. */
export function mayBeFollowUp(interaction: Interaction, messageId: string): boolean {
  return /^\d+$/.test(interaction.id) && BigInt(messageId) > BigInt(interaction.id);
}

/** Edits or deletes a message, through the interaction's token if it can: nothing else reaches a private one. */
export function onMessage(
  bot: DiscordBot,
  { chat_id, message_id, interaction }: Destination,
  method: 'PATCH' | 'DELETE',
  target: string,
  body?: object,
): PlatformRequest {
  // Where there is a placeholder, it is the original.
  if (interaction && target === message_id && !interaction.fills_placeholder)
    return throughToken(bot, interaction, method, ORIGINAL, body);
  if (interaction && mayBeFollowUp(interaction, target))
    return throughToken(bot, interaction, method, `/messages/${target}`, body);
  return discordRequest(bot, method, `/channels/${chat_id}/messages/${target}`, body);
}
