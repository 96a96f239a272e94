import type { DiscordBot, EventContent } from '#contracts';
import type { Reception, WebhookResponse } from '../adapter.js';
import { type Fields, hashOf, readFields, readId, readList, readName, readString } from '../shared/fields.js';
import { commandOf } from './command.js';
import { CALLBACK, deferralOf, expiresAtMs, INTERACTION } from './interaction.js';

const EPHEMERAL_FLAG = 64;
const GROUP_DM_CHANNEL_TYPE = 3;
/** The key in `authorizing_integration_owners` for an application that a guild has added. */
const GUILD_INSTALL = '0';

function ephemeral(content: string): WebhookResponse {
  const data = { content, flags: EPHEMERAL_FLAG, allowed_mentions: { parse: [] } };
  return { status: 200, body: { type: CALLBACK.message, data } };
}

const PONG: WebhookResponse = { status: 200, body: { type: CALLBACK.pong } };
const NO_CHOICES: WebhookResponse = { status: 200, body: { type: CALLBACK.choices, data: { choices: [] } } };
const NOT_AVAILABLE = ephemeral('This app is not available here.');
const APOLOGY = ephemeral('Sorry, that did not go through. Please try again in a moment.');

function tenantOf(bot: DiscordBot, interaction: Fields): string | undefined {
  if (bot.guilds === undefined) return bot.tenant;
  const guildId = readId(interaction.guild_id);
  if (guildId === undefined || !Object.hasOwn(bot.guilds, guildId)) return bot.fallback_tenant;
  // A user can bring their own copy of the app into a guild that never added it; that is not the guild's traffic.
  const owners = interaction.authorizing_integration_owners;
  const isUserInstall = owners !== undefined && readId(readFields(owners)[GUILD_INSTALL]) !== guildId;
  return isUserInstall ? bot.fallback_tenant : bot.guilds[guildId];
}

function chatOf(interaction: Fields): EventContent['chat'] {
  const channel = readFields(interaction.channel);
  const id = readId(interaction.channel_id) ?? readId(channel.id);
  if (id === undefined) return undefined;
  const guild_id = readId(interaction.guild_id);
  const isGroup = guild_id !== undefined || channel.type === GROUP_DM_CHANNEL_TYPE;
  return { id, kind: isGroup ? 'group' : 'private', guild_id };
}

function userOf(interaction: Fields): EventContent['user'] {
  const member = readFields(interaction.member);
  const user = readFields(member.user ?? interaction.user);
  const id = readId(user.id);
  if (id === undefined) return undefined;
  return {
    id,
    name: readName(member.nick) ?? readName(user.global_name) ?? readName(user.username),
    language: readId(interaction.locale),
    is_bot: user.bot === true ? true : undefined,
  };
}

type Meaning = Pick<EventContent, 'type' | 'platform_type' | 'text' | 'command' | 'button'>;

function meaningOf(interaction: Fields): Meaning {
  const data = readFields(interaction.data);
  switch (interaction.type) {
    case INTERACTION.command: {
      const platform_type = 'application_command';
      const command = commandOf(data);
      if (command === undefined) return { type: 'other', platform_type };
      const text = command.args === '' ? `/${command.name}` : `/${command.name} ${command.args}`;
      return { type: 'message', platform_type, text, command };
    }
    case INTERACTION.component: {
      const platform_type = 'message_component';
      const value = readString(readList(data.values)[0]) ?? readString(data.custom_id);
      return value === undefined
        ? { type: 'other', platform_type }
        : { type: 'button', platform_type, button: { value } };
    }
    case INTERACTION.modalSubmit:
      return { type: 'other', platform_type: 'modal_submit' };
    default:
      return { type: 'other', platform_type: 'unknown' };
  }
}

function answerOnly(acknowledgement: WebhookResponse): Reception {
  return { occurrences: [], strays: [], acknowledgement };
}

export function receive(bot: DiscordBot, payload: unknown): Reception {
  const interaction = readFields(payload);
  if (interaction.type === INTERACTION.ping) return answerOnly(PONG);
  if (interaction.type === INTERACTION.autocomplete) return answerOnly(NO_CHOICES);
  const tenantId = tenantOf(bot, interaction);
  // Not a stray: its token would have expired before anyone could give it a tenant.
  if (tenantId === undefined) return answerOnly(NOT_AVAILABLE);

  const id = readId(interaction.id);
  const deadlineMs = id === undefined ? undefined : expiresAtMs(id);
  const content: EventContent = {
    ...meaningOf(interaction),
    message_id: readId(readFields(interaction.message).id),
    chat: chatOf(interaction),
    user: userOf(interaction),
    attachments: [],
    deadline_at: deadlineMs === undefined ? undefined : new Date(deadlineMs).toISOString(),
    raw: payload,
  };
  const deferral = deferralOf(interaction);
  return {
    occurrences: [{ dedupeKey: id ?? hashOf(payload), tenantId, content }],
    strays: [],
    // An empty 202 takes an unknown kind without guessing at a callback that it may not allow.
    acknowledgement: deferral === undefined ? { status: 202 } : { status: 200, body: { type: deferral } },
    apology: APOLOGY,
  };
}
