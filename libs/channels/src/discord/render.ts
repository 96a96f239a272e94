import type { RESTPostAPIChannelMessageJSONBody } from 'discord-api-types/v10';
import type { Destination, DiscordBot, OutboundReply } from '#contracts';
import type { PlatformRequest, RenderContext, Rendering } from '../adapter.js';
import { hashOf } from '../shared/fields.js';
import { cleanReply, type Refusal, refuse } from '../shared/reply.js';
import { splitText } from '../shared/text.js';
import { refuseButtons, toComponents } from './components.js';
import { expiresAtMs, isSnowflake } from './interaction.js';

const CONTENT_LENGTH_MAX = 2000;
const NONCE_LENGTH_MAX = 25;
/** Printable ASCII, and not a `.` or `..` that would move the request to another path. */
const INTERACTION_TOKEN = /^(?!\.+$)[!-~]+$/;

// Discord's edge may block a client that does not name itself in this form.
const HEADERS = {
  'content-type': 'application/json',
  'user-agent': 'DiscordBot (https://relevo.invalid, 0.1)',
};

type Body = RESTPostAPIChannelMessageJSONBody;
type Interaction = NonNullable<Destination['interaction']>;

function refuseDestination({ chat_id, interaction }: Destination, nowMs: number): Refusal | undefined {
  if (interaction === undefined) {
    return isSnowflake(chat_id)
      ? undefined
      : refuse('invalid_destination', 'the chat is not a Discord channel id');
  }
  const expiryMs = interaction.expires_at ? Date.parse(interaction.expires_at) : expiresAtMs(interaction.id);
  if (expiryMs === undefined || !INTERACTION_TOKEN.test(interaction.token)) {
    return refuse('invalid_destination', "the interaction's id or token is malformed");
  }
  return nowMs < expiryMs
    ? undefined
    : refuse(
        'interaction_expired',
        `the interaction could be answered until ${new Date(expiryMs).toISOString()}`,
      );
}

function toChannel(bot: DiscordBot, message: OutboundReply, partIndex: number, body: Body): PlatformRequest {
  const nonce = hashOf(message.id, partIndex).slice(0, NONCE_LENGTH_MAX);
  return {
    method: 'POST',
    path: `/v10/channels/${message.to.chat_id}/messages`,
    headers: { ...HEADERS, authorization: `Bot ${bot.token}` },
    body: { ...body, nonce, enforce_nonce: true },
    repeatable: true,
  };
}

/** The token in the path is the credential, so the bot's own is not sent. */
function toInteraction(
  bot: DiscordBot,
  interaction: Interaction,
  partIndex: number,
  body: Body,
): PlatformRequest {
  const path = `/v10/webhooks/${bot.application_id}/${encodeURIComponent(interaction.token)}`;
  const headers = { ...HEADERS };
  return interaction.fills_placeholder && partIndex === 0
    ? { method: 'PATCH', path: `${path}/messages/@original`, headers, body, repeatable: true }
    : { method: 'POST', path, headers, body, repeatable: false };
}

export function render(bot: DiscordBot, message: OutboundReply, { nowMs }: RenderContext): Rendering {
  const reply = cleanReply(message.content);
  if (!reply.ok) return reply;
  const refusal = refuseDestination(message.to, nowMs) ?? refuseButtons(reply.rows.flat());
  if (refusal) return refusal;

  const { interaction } = message.to;
  const components = reply.rows.length > 0 ? toComponents(reply.rows) : undefined;
  const requests = splitText(reply.text, CONTENT_LENGTH_MAX).map((content, index, parts) => {
    const body: Body = {
      content,
      allowed_mentions: { parse: [] },
      components: index === parts.length - 1 ? components : undefined,
    };
    return interaction ? toInteraction(bot, interaction, index, body) : toChannel(bot, message, index, body);
  });
  return { ok: true, requests };
}
