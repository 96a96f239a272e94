import type { AttachmentKind, SentMessage } from '../core/types.js';
import type { DiscordBotState } from './bot-state.js';
import { componentRows, toButtons } from './components.js';
import type { DiscordMessage } from './gateway/user-message.js';
import { Flag, type Draft } from './message-body.js';

type Place = Pick<SentMessage, 'chat' | 'via' | 'messageId' | 'replyTo' | 'arrivedAtMs'>;

const MEDIA_KINDS: AttachmentKind[] = ['image', 'video', 'audio'];

/** Shows the draft, as a new message or over the one with its id, and returns Discord's message object. */
export function publish(bot: DiscordBotState, draft: Draft, place: Place): DiscordMessage {
  const { chat, messageId, via } = place;
  const { body, files } = draft;
  const earlier = bot.messages.get(chat, messageId);
  // Whether a message is ephemeral is fixed when it is made.
  const flags = earlier
    ? (draft.flags & ~Flag.ephemeral) | (Number(earlier.flags) & Flag.ephemeral)
    : draft.flags;
  const edited = earlier !== undefined && (Number(earlier.flags) & Flag.loading) === 0;
  const kept = body.attachments === undefined ? (earlier?.attachments ?? []) : [];
  const message: DiscordMessage = bot.messages.put({
    ...bot.messageObject(messageId, chat, { ...earlier, ...body, flags }),
    attachments: [...kept, ...files.map((file) => bot.cdn.store(chat, file))],
    webhook_id: via === 'message' ? undefined : bot.applicationId,
  });

  const attachments = files.map(({ name, bytes, mimeType }) => ({
    kind: MEDIA_KINDS.find((kind) => mimeType.startsWith(kind)) ?? 'document',
    name,
    bytes,
  }));
  bot.gate.record.accept({
    channel: 'discord',
    ...place,
    text: String(message.content),
    buttons: earlier ? toButtons(componentRows.safeParse(message.components).data ?? []) : draft.buttons,
    ...(attachments.length > 0 && { attachments }),
    ...(edited && { edited }),
    body,
  });
  if ((flags & Flag.ephemeral) === 0) {
    bot.sessions.dispatch(earlier ? 'MESSAGE_UPDATE' : 'MESSAGE_CREATE', {
      ...message,
      guild_id: bot.places.channel(chat)?.guild,
    });
  }
  return message;
}
