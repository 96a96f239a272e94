import { type ChatKind, type EventContent, type EventType, isRecord, type TelegramBot } from '#contracts';
import type { Reception } from '../adapter.js';
import { parseCommand } from '../shared/command.js';
import { type Fields, hashOf, readFields, readId, readName, readString } from '../shared/fields.js';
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

function userOf(item: Fields): EventContent['user'] {
  // Beside `sender_chat`, `from` is a placeholder bot that every anonymous sender shares.
  const actor = readFields(
    item.sender_chat ??
      item.from ??
      item.user ??
      item.actor_chat ??
      item.voter_chat ??
      readFields(readFields(item.boost ?? item).source).user,
  );
  const id = readId(actor.id);
  if (id === undefined) return undefined;
  const first = readName(actor.first_name);
  const last = readName(actor.last_name);
  return {
    id,
    name: first && last ? `${first} ${last}` : (first ?? readName(actor.title) ?? readName(actor.username)),
    language: readId(actor.language_code),
    is_bot: actor.is_bot === true ? true : undefined,
  };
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

function contentOf(payload: unknown): EventContent {
  const update = readFields(payload);
  const kind = kindOf(update);
  const item = readFields(update[kind]);
  const place = placeOf(kind, update);
  const type = typeOf(kind, update[kind]);
  const text = readString(item.text) ?? readString(item.caption);
  return {
    type,
    platform_type: kind,
    message_id: readId(place.message_id),
    account_id: accountOf(kind, place),
    chat: chatOf(place),
    user: userOf(item),
    text,
    // Correcting a typo in an old command must not run it again.
    command: type === 'message' ? parseCommand(text) : undefined,
    button:
      type === 'button'
        ? { value: readString(item.data) ?? readString(item.game_short_name) ?? '' }
        : undefined,
    attachments: [],
    raw: payload,
  };
}

export function receive(bot: TelegramBot, payload: unknown): Reception {
  // Update ids count per Telegram bot, and a Relevo bot can be given another one's token.
  const telegramBotId = bot.token.slice(0, bot.token.indexOf(':'));
  const dedupeKey = `${telegramBotId}:${readId(readFields(payload).update_id) ?? hashOf(payload)}`;
  return {
    occurrences: [{ dedupeKey, tenantId: bot.tenant, content: contentOf(payload) }],
    strays: [],
    acknowledgement: { status: 200 },
  };
}
