import * as actions from './action-methods.js';
import { success } from './answers.js';
import { action, inChat, read, type Method } from './call.js';
import {
  albumDrafts,
  diceDraft,
  invoiceDraft,
  locationDraft,
  mediaDraft,
  pollDraft,
  textDraft,
} from './drafts.js';
import type { MediaField } from './input-file.js';
import { edit, send } from './message-methods.js';
import { asText } from './parameters.js';
import { deleteWebhook, getUpdates, getWebhookInfo, setWebhook } from './update-methods.js';

const sendMedia = (field: MediaField): Method => inChat((call) => send(call, mediaDraft(call, field)));

const METHODS: Record<string, Method> = {
  getMe: read(({ bot }) =>
    success({ ...bot.user, can_join_groups: true, can_read_all_group_messages: !bot.privacyMode }),
  ),
  getFile: read(({ bot, body, request }) => bot.files.describe(asText(body.file_id), request.arrivedAtMs)),
  getWebhookInfo: read(({ bot }) => getWebhookInfo(bot)),
  getUpdates: ({ bot, body, request }) => getUpdates(bot, body, request),
  setWebhook: action(({ bot, body, request }) => setWebhook(bot, body, request)),
  deleteWebhook: action(({ bot, body }) => deleteWebhook(bot, body)),
  sendMessage: inChat((call) => send(call, textDraft(call.body))),
  sendPhoto: sendMedia('photo'),
  sendVideo: sendMedia('video'),
  sendAnimation: sendMedia('animation'),
  sendAudio: sendMedia('audio'),
  sendVoice: sendMedia('voice'),
  sendDocument: sendMedia('document'),
  sendSticker: sendMedia('sticker'),
  sendMediaGroup: inChat((call) => send(call, ...albumDrafts(call))),
  sendLocation: inChat((call) => send(call, locationDraft(call.body))),
  sendPoll: inChat((call) => send(call, pollDraft(call))),
  sendDice: inChat((call) => send(call, diceDraft(call))),
  sendInvoice: inChat((call) => send(call, invoiceDraft(call.body))),
  editMessageText: inChat((call) => edit(call, 'text')),
  editMessageCaption: inChat((call) => edit(call, 'caption')),
  editMessageReplyMarkup: inChat(edit),
  deleteMessage: inChat(action(actions.deleteMessage)),
  setMessageReaction: inChat(action(actions.setMessageReaction)),
  sendChatAction: inChat(action(actions.sendChatAction)),
  banChatMember: inChat(action(actions.banChatMember)),
  answerCallbackQuery: action(actions.answerCallbackQuery),
  answerPreCheckoutQuery: action((call) => actions.answerCheckout(call, 'pre_checkout_query')),
  answerShippingQuery: action((call) => actions.answerCheckout(call, 'shipping_query')),
  refundStarPayment: action(actions.refundStarPayment),
};

/** Telegram ignores the case of a method's name. */
export const METHODS_BY_LOWER_CASE = new Map(
  Object.entries(METHODS).map(([name, run]) => [name.toLowerCase(), { name, run }]),
);
