import { randomUUID } from 'node:crypto';
import type { Actor, PressInput, SayInput } from '../core/types.js';
import type { JsonObject } from '../http/exchange.js';
import { discordChatOf, discordGuildOf, MEMBER, userObject } from './actors.js';
import type { DiscordBotState } from './bot-state.js';
import { ComponentType, selectOffering } from './components.js';
import { nextSnowflake } from './snowflake.js';

export const InteractionType = {
  ping: 1,
  command: 2,
  component: 3,
  autocomplete: 4,
  modalSubmit: 5,
} as const;

const COMMAND_ID = '1400000000000000001';
const OptionType = { string: 3, attachment: 11 };

export type DiscordInteraction = JsonObject & { id: string; token: string; type: number };

export interface AutocompleteInput extends Actor {
  command: string;
  option: string;
  value: string;
}

export interface SubmitInput extends Actor {
  customId: string;
  fields: Record<string, string>;
}

export function pingInteraction(bot: DiscordBotState): DiscordInteraction {
  return envelope(bot, InteractionType.ping);
}

/** An application gets no plain messages over HTTP, so everything that a user says is a slash command. */
export function commandInteraction(bot: DiscordBotState, input: SayInput): DiscordInteraction {
  const command = /^\/([\p{L}\p{N}_-]{1,32})(?:\s+|$)/u.exec(input.text ?? '');
  const text = input.text?.slice(command?.[0].length) ?? '';
  const file = input.attachment && bot.cdn.attach(discordChatOf(input), input.attachment);
  const options = [
    ...(text === '' ? [] : [{ type: OptionType.string, name: 'text', value: text }]),
    ...(file ? [{ type: OptionType.attachment, name: 'file', value: file.id }] : []),
  ];
  const data = {
    id: COMMAND_ID,
    type: 1,
    name: command?.[1]?.toLowerCase() ?? 'say',
    ...(options.length > 0 && { options }),
    ...(file && { resolved: { attachments: { [file.id]: { ...file, ephemeral: true } } } }),
  };
  return { ...envelope(bot, InteractionType.command), ...setting(bot, input), data };
}

export function componentInteraction(bot: DiscordBotState, input: PressInput): DiscordInteraction {
  const { value } = input;
  const chat = discordChatOf(input);
  const offer = bot.gate.record.offering(chat, value);
  const button = { type: ComponentType.button, style: 1, label: value, custom_id: value };
  const body = offer?.body ?? {
    content: 'Choose',
    components: [{ type: ComponentType.row, components: [button] }],
  };
  const select = selectOffering(body.components, value);
  return {
    ...envelope(bot, InteractionType.component),
    ...setting(bot, input),
    message: bot.messageObject(String(input.messageId ?? offer?.messageId ?? nextSnowflake()), chat, body),
    data: select
      ? { component_type: ComponentType.select, custom_id: select, values: [value] }
      : { component_type: ComponentType.button, custom_id: value },
  };
}

/** The user is typing `value` into an option of a command. */
export function autocompleteInteraction(bot: DiscordBotState, input: AutocompleteInput): DiscordInteraction {
  const options = [{ type: OptionType.string, name: input.option, value: input.value, focused: true }];
  const data = { id: COMMAND_ID, type: 1, name: input.command, options };
  return { ...envelope(bot, InteractionType.autocomplete), ...setting(bot, input), data };
}

export function modalInteraction(bot: DiscordBotState, input: SubmitInput): DiscordInteraction {
  const components = Object.entries(input.fields).map(([custom_id, value]) => ({
    type: ComponentType.label,
    component: { type: ComponentType.textInput, custom_id, value },
  }));
  const data = { custom_id: input.customId, components };
  return { ...envelope(bot, InteractionType.modalSubmit), ...setting(bot, input), data };
}

function envelope(bot: DiscordBotState, type: number): DiscordInteraction {
  const id = nextSnowflake();
  const token = Buffer.from(`interaction:${id}:${randomUUID()}`).toString('base64url');
  return { id, application_id: bot.applicationId, type, token, version: 1, entitlements: [] };
}

/** Who acted and where: a guild names a member, a direct message a user. */
function setting(bot: DiscordBotState, actor: Actor): JsonObject {
  const chat = discordChatOf(actor);
  const guild = discordGuildOf(actor);
  const user = userObject(actor);
  const common = {
    channel_id: chat,
    locale: actor.language ?? 'en-US',
    app_permissions: bot.permissions,
    attachment_size_limit: 10 * 1024 * 1024,
  };
  if (guild === undefined) {
    return {
      ...common,
      context: 1,
      channel: { id: chat, type: 1 },
      user,
      authorizing_integration_owners: { 0: '0' },
    };
  }
  return {
    ...common,
    context: 0,
    guild_id: guild,
    guild_locale: 'en-US',
    channel: { id: chat, type: 0, guild_id: guild, name: 'general' },
    member: { ...MEMBER, user, permissions: bot.permissions },
    authorizing_integration_owners: { 0: guild },
  };
}
