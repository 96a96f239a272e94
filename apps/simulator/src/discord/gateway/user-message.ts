import type { Actor, Id, InboundAttachment } from '../../core/types.js';
import type { JsonObject } from '../../http/exchange.js';
import type { DiscordBotState } from '../bot-state.js';
import { discordChatOf, discordGuildOf, MEMBER, userObject } from '../actors.js';
import type { Attachment } from '../cdn.js';
import { nextSnowflake } from '../snowflake.js';

const REPLY_TYPE = 19;

export interface WriteInput extends Actor {
  /** `<@id>` in it mentions that user. */
  text?: string;
  /** Whether the author is a bot. */
  bot?: boolean;
  attachments?: readonly InboundAttachment[];
  /** The id of the quoted message. */
  replyTo?: Id;
}

export type DiscordMessage = JsonObject & { id: string; channel_id: string; attachments: Attachment[] };

export function userMessage(bot: DiscordBotState, input: WriteInput): DiscordMessage {
  const { text = '', attachments = [] } = input;
  const chat = discordChatOf(input);
  const guild = discordGuildOf(input);
  const replyTo = input.replyTo?.toString();
  const mentioned = new Set(text.match(/(?<=<@!?)\d{1,20}(?=>)/g));
  return bot.messages.put({
    ...bot.messageObject(nextSnowflake(), chat, { content: text }),
    author: { ...userObject(input), ...(input.bot && { bot: true }) },
    mentions: [...mentioned].map((user) => (user === bot.user.id ? bot.user : userObject({ user }))),
    attachments: attachments.map((file) => bot.cdn.attach(chat, file)),
    channel_type: guild === undefined ? 1 : 0,
    ...(guild !== undefined && { guild_id: guild, member: MEMBER }),
    ...(replyTo !== undefined && {
      type: REPLY_TYPE,
      message_reference: { type: 0, message_id: replyTo, channel_id: chat, guild_id: guild },
      referenced_message: bot.messages.get(chat, replyTo) ?? null,
    }),
  });
}
