import { unixSeconds } from '../core/deliveries.js';
import { fitsCodePoints } from '../core/text.js';
import type { ApiAnswer, ApiOutcome, ApiRequest, JsonObject } from '../http/exchange.js';
import { badRequest, floodWait, invalid, success } from './answers.js';
import type { TelegramBotState } from './bot-state.js';
import { replyMarkup, visibleButtons } from './keyboard.js';
import { asInteger, asNested, asText } from './parameters.js';
import { chatObject, topicFields } from './updates.js';

const TEXT_CODE_POINTS_MAX = 4096;
const CALLBACK_TEXT_CODE_POINTS_MAX = 200;
const PARSE_MODES = ['', 'html', 'markdown', 'markdownv2'];
const GENERAL_TOPIC = 1;

export function sendMessage(
  bot: TelegramBotState,
  body: JsonObject,
  { arrivedAtMs }: ApiRequest,
): ApiOutcome {
  const { record } = bot.gate;
  const chat = asText(body.chat_id);
  const text = asText(body.text);
  if (chat === '') return record.note(badRequest('chat_id is empty'), arrivedAtMs);
  const problem = textProblem(text, asText(body.parse_mode)) ?? threadProblem(body.message_thread_id);
  if (problem) return record.note(badRequest(problem), arrivedAtMs, chat);
  const markup = replyMarkup.safeParse(asNested(body.reply_markup));
  if (!markup.success) return record.note(invalid(markup.error), arrivedAtMs, chat);

  return bot.gate.pass({ chat, text, arrivedAtMs }, () => {
    const waitMs = bot.limiter.takeSend(chat, arrivedAtMs);
    if (waitMs > 0) return floodWait(waitMs);

    const messageId = bot.nextMessageId(chat);
    const thread = asInteger(body.message_thread_id) || undefined;
    const buttons = visibleButtons(markup.data);
    record.accept({
      channel: 'telegram',
      chat,
      thread: thread?.toString(),
      text,
      buttons,
      via: 'message',
      messageId: String(messageId),
      arrivedAtMs,
      body,
    });
    return success({
      message_id: messageId,
      from: bot.user,
      chat: chatObject(chat),
      date: unixSeconds(),
      ...topicFields(thread),
      text,
      reply_markup: buttons.length > 0 ? markup.data : undefined,
    });
  });
}

export function answerCallbackQuery(
  bot: TelegramBotState,
  body: JsonObject,
  { arrivedAtMs }: ApiRequest,
): ApiAnswer {
  const refuse = (detail: string): ApiAnswer => bot.gate.record.note(badRequest(detail), arrivedAtMs);
  const id = asText(body.callback_query_id);
  const text = asText(body.text);
  if (!bot.callbackQueries.get(id)) {
    return refuse('query is too old and response timeout expired or query ID is invalid');
  }
  if (!fitsCodePoints(text, CALLBACK_TEXT_CODE_POINTS_MAX)) return refuse('MESSAGE_TOO_LONG');
  bot.answeredCallbacks.push({ id, text, arrivedAtMs });
  return success(true);
}

function textProblem(text: string, parseMode: string): string | undefined {
  if (text === '') return 'message text is empty';
  if (!text.isWellFormed()) return 'text must be encoded in UTF-8';
  if (!PARSE_MODES.includes(parseMode.toLowerCase())) return 'unsupported parse_mode';
  if (text.trim() === '') return 'text must be non-empty';
  return fitsCodePoints(text, TEXT_CODE_POINTS_MAX) ? undefined : 'message is too long';
}

function threadProblem(thread: unknown): string | undefined {
  if (asText(thread) === '') return undefined;
  const id = asInteger(thread) ?? -1;
  // The General topic is reached by naming none.
  return id < 0 || id === GENERAL_TOPIC || !Number.isSafeInteger(id) ? 'message thread not found' : undefined;
}
