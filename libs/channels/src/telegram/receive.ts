import { type ChatKind, type EventContent, type EventType, isRecord, type TelegramBot } from '#contracts';
import type { Reception } from '../adapter.js';
import { parseCommand } from '../shared/command.js';
import { type Fields, hashOf, readFields, readFlag, readId, readString } from '../shared/fields.js';
import { readUnixTime } from '../shared/times.js';
import { attachmentsOf } from './attachments.js';
import { actorOf, membershipOf, migrationOf } from './members.js';
import { contactsOf, locationOf, quotedBy, reactionOf, textOf } from './message-parts.js';
import { checkoutOf, paymentOf } from './payments.js';
import { SERVICE_MESSAGE_TYPES, UPDATE_TYPES } from './update-kinds.js';

/** A guest chat can share its id with one of the bot's own chats; this account keeps the two apart. */
export const GUEST_ACCOUNT_ID = 'guest';

function kindOf(update: Fields): string {
  const keys = Object.keys(update);
  return (
    keys.find((key) => UPDATE_TYPES.has(key)) ?? readId(keys.find((key) => key !== 'update_id')) ?? 'unknown'
  );
}

function typeOf(kind: string, item: unknown): EventType {
  if (!isRecord(item)) return 'other';
  const type = UPDATE_TYPES.get(kind) ?? 'other';
  if (type !== 'message' || item.text !== undefined) return type;
  for (const field of Object.keys(item)) {
    const serviceType = SERVICE_MESSAGE_TYPES.get(field);
    if (serviceType !== undefined) return serviceType;
  }
  return type;
}

function chatKindOf(id: string, type: unknown): ChatKind {
  if (type === 'private' || type === 'channel') return type;
  return type === 'group' || type === 'supergroup' || id.startsWith('-') ? 'group' : 'private';
}

function chatOf(message: Fields): EventContent['chat'] {
  const chat = readFields(message.chat);
  const id = readId(chat.id) ?? readId(message.user_chat_id);
  if (id === undefined) return undefined;
  // Plain replies carry a thread id too, and Telegram refuses a send to one of those.
  const thread_id = message.is_topic_message === true ? readId(message.message_thread_id) : undefined;
  return { id, kind: chatKindOf(id, chat.type), thread_id };
}

function accountOf(kind: string, message: Fields): string | undefined {
  if (kind === 'guest_message' || message.guest_query_id !== undefined) return GUEST_ACCOUNT_ID;
  return readId(kind === 'business_connection' ? message.id : message.business_connection_id);
}

/** What says where an update happened: for a button press, the message that holds the button. */
export function placeOf(kind: string, update: Fields): Fields {
  const item = readFields(update[kind]);
  return kind === 'callback_query' ? readFields(item.message) : item;
}

/** Everyone who writes to a channel does so in one supergroup, each in a topic of their own. */
function isDirectToChannel(place: Fields): boolean {
  return place.direct_messages_topic !== undefined || readFields(place.chat).is_direct_messages === true;
}

/** An edit carries the first date too, and a boost names its dates in its own way. */
function sentAtOf(item: Fields): string | undefined {
  return readUnixTime(item.edit_date ?? item.date ?? item.remove_date ?? readFields(item.boost).add_date);
}

/** A business chat has the customer's id, so anyone else who writes there is the business. */
function isEcho(item: Fields): boolean {
  if (item.business_connection_id === undefined || item.from === undefined) return false;
  return item.sender_business_bot !== undefined || readFields(item.from).id !== readFields(item.chat).id;
}

/** A refund's message has been seen to come from the bot itself. In a private chat, the chat names the payer. */
function payerOf(item: Fields, { chat, user }: EventContent): EventContent['user'] {
  const isOfChat = item.refunded_payment !== undefined && chat?.kind === 'private' && user?.id !== chat.id;
  return isOfChat ? actorOf({ from: item.chat }) : user;
}

function contentOf(payload: unknown, telegramBotId: string, nowMs: number): EventContent {
  const update = readFields(payload);
  const kind = kindOf(update);
  const item = readFields(update[kind]);
  const place = placeOf(kind, update);
  const type = typeOf(kind, update[kind]);
  const text = textOf(item);
  const content: EventContent = {
    type,
    platform_type: kind,
    message_id: readId(place.message_id),
    account_id: accountOf(kind, place),
    chat: chatOf(place),
    user: actorOf(item),
    echo: readFlag(isEcho(item)),
    sent_at: sentAtOf(item),
    text,
    // Correcting a typo in an old command must not run it again.
    command: type === 'message' ? parseCommand(text) : undefined,
    attachments: attachmentsOf(item),
    album_id: readId(item.media_group_id),
    location: locationOf(item),
    contacts: contactsOf(item),
    reply_to: quotedBy(item),
    forwarded: readFlag(item.forward_origin !== undefined),
    raw: payload,
  };
  switch (type) {
    case 'button':
      return { ...content, button: { value: readString(item.data ?? item.game_short_name) ?? '' } };
    case 'reaction':
      return { ...content, reaction: reactionOf(item) };
    case 'membership':
      return { ...content, membership: membershipOf(kind, item, telegramBotId) };
    case 'checkout':
      return { ...content, ...checkoutOf(item, content.user, nowMs) };
    case 'payment':
      return { ...content, user: payerOf(item, content), payment: paymentOf(item) };
    case 'other':
      return { ...content, migration: migrationOf(item) };
    default:
      return content;
  }
}

/** A token begins with its bot's id at Telegram. */
export function userIdOf({ token }: TelegramBot): string {
  return token.slice(0, token.indexOf(':'));
}

export function receive(bot: TelegramBot, payload: unknown, nowMs: number): Reception {
  // Update ids count per Telegram bot, and a Relevo bot can be given another one's token.
  const telegramBotId = userIdOf(bot);
  const dedupeKey = `${telegramBotId}:${readId(readFields(payload).update_id) ?? hashOf(payload)}`;
  const content = contentOf(payload, telegramBotId, nowMs);
  const isApart = readFlag(isDirectToChannel(placeOf(content.platform_type, readFields(payload))));
  return {
    occurrences: [{ dedupeKey, tenantId: bot.tenant, content, isApart }],
    strays: [],
    acknowledgement: { status: 200 },
  };
}
