import type { Call, Reply } from '#contracts';
import { readFields, readId } from '../shared/fields.js';

/** Only a basic group can become a supergroup. Those, and channels, lie below −10¹². */
const BASIC_GROUP = /^-\d{1,12}$/;

/** Telegram does not say which of two groups moved. */
function namesAnotherGroup(source: string | undefined, chatId: string): boolean {
  return source !== undefined && source !== chatId && BASIC_GROUP.test(source);
}

export function moveCall(call: Call, chatId: string): { call: Call; from: string } | undefined {
  // The quoted message stayed behind.
  const { reply_parameters: _quote, reply_to_message_id: _quoted, ...params } = readFields(call.params);
  const [from, source] = [readId(params.chat_id), readId(params.from_chat_id)];
  if (from === undefined || from === chatId) return undefined;
  if (namesAnotherGroup(source, from)) return undefined;
  // In the new chat the same number is another message, which must not be edited or deleted in its place.
  if (source === undefined && (params.message_id ?? params.message_ids) !== undefined) return undefined;
  const chat_id = typeof params.chat_id === 'number' ? Number(chatId) : chatId;
  return { call: { ...call, params: { ...params, chat_id } }, from };
}

/** By the same rules as a call. */
export function moveReply({ reply_to: _replyTo, ...reply }: Reply, oldChatId: string): Reply | undefined {
  if ((reply.edit ?? reply.delete ?? reply.react) !== undefined) return undefined;
  if (!reply.native?.telegram) return reply;
  const { reply_parameters: _quote, reply_to_message_id: _quoted, ...telegram } = reply.native.telegram;
  if (namesAnotherGroup(readId(telegram.from_chat_id), oldChatId)) return undefined;
  return { ...reply, native: { ...reply.native, telegram } };
}
