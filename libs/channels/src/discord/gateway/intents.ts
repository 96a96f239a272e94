import type { DISCORD_INTENTS, DiscordBot } from '#contracts';

type Intent = (typeof DISCORD_INTENTS)[number];

const BIT_OF: Record<Intent, number> = {
  guilds: 0,
  guild_members: 1,
  guild_moderation: 2,
  guild_expressions: 3,
  guild_integrations: 4,
  guild_webhooks: 5,
  guild_invites: 6,
  guild_voice_states: 7,
  guild_presences: 8,
  guild_messages: 9,
  guild_message_reactions: 10,
  guild_message_typing: 11,
  direct_messages: 12,
  direct_message_reactions: 13,
  direct_message_typing: 14,
  message_content: 15,
  guild_scheduled_events: 16,
  auto_moderation_configuration: 20,
  auto_moderation_execution: 21,
  guild_message_polls: 24,
  direct_message_polls: 25,
};

const UNPRIVILEGED_DEFAULTS: Intent[] = [
  'guilds',
  'guild_messages',
  'guild_message_reactions',
  'direct_messages',
  'direct_message_reactions',
];

/** `isContentRefused` changes only the defaults: what the operator named is asked for as it stands. */
export function intentsOf({ intents }: Pick<DiscordBot, 'intents'>, isContentRefused = false): number {
  const defaults: Intent[] = isContentRefused
    ? UNPRIVILEGED_DEFAULTS
    : [...UNPRIVILEGED_DEFAULTS, 'message_content'];
  return (intents ?? defaults).reduce((bits, intent) => bits | (1 << BIT_OF[intent]), 0);
}
