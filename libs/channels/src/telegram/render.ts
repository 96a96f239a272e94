import { isRecord, type OutboundReply, type TelegramBot } from '#contracts';
import type { Concession, RenderContext, Rendering } from '../adapter.js';
import { refuseTooLarge } from '../shared/files.js';
import { refuse } from '../shared/refusal.js';
import { bareText, type CleanReply, cleanReply, type Payload } from '../shared/reply.js';
import { renderActions } from './actions.js';
import { bytesMaxOf, groupFiles, takesCaption, toFileDraft } from './files.js';
import { addressOf, type Draft, toRequest, toWireId } from './draft.js';
import { type Formatted, mayNotifyOthers, toFormattedParts } from './entities.js';
import { refuseButtons, rowsOf, toKeyboard } from './keyboard.js';
import { refuseExposure, refuseMethod, withNative, withShared } from './native.js';
import { telegramRequest } from './request.js';

const BUTTONLESS_METHODS = ['sendMediaGroup', 'forwardMessage'];
const TEXT_LENGTH_MAX = 4096;
const CAPTION_LENGTH_MAX = 1024;
const MESSAGE_ID = /^[1-9]\d{0,9}$/;

const KEYS_GIVEN_UP: Record<Concession, string[]> = {
  plain: ['parse_mode', 'entities', 'caption_entities'],
  unquoted: ['reply_parameters', 'reply_to_message_id'],
  uploaded: [],
  captioned: [],
};

function toTextDraft(part: Formatted): Draft {
  return { method: 'sendMessage', params: { ...part } };
}

/** Files come first, so that the text and its buttons end the reply. */
function draftNew(
  message: OutboundReply,
  { rich, files }: CleanReply,
  hasKeyboard: boolean,
  concessions: readonly Concession[],
): Draft[] {
  const parts = toFormattedParts(rich, message, TEXT_LENGTH_MAX, concessions);
  const groups = groupFiles(files, hasKeyboard && parts.length === 0);
  const last = groups.at(-1);
  const fitsCaption = parts.length === 1 && rich.text.length <= CAPTION_LENGTH_MAX;
  const caption = last && fitsCaption && takesCaption(last, hasKeyboard) ? parts.pop() : undefined;
  return [
    ...groups.map((group) => toFileDraft(group, group === last ? caption : undefined, concessions)),
    ...parts.map(toTextDraft),
  ];
}

/** Text that the edited message cannot hold follows in new ones. */
function draftEdit(
  message: OutboundReply,
  { rich, native = {} }: CleanReply,
  concessions: readonly Concession[],
): Draft[] {
  // With a native `text` and so no `caption`, such an edit would clear the caption.
  const becomesCaption = concessions.includes('captioned') && !('text' in native || 'entities' in native);
  const defaultMethod = becomesCaption ? 'editMessageCaption' : 'editMessageText';
  const isCaption = (native.method ?? defaultMethod) === 'editMessageCaption';
  const lengthMax = isCaption ? CAPTION_LENGTH_MAX : TEXT_LENGTH_MAX;
  const [first, ...rest] = toFormattedParts(rich, message, lengthMax, concessions);
  const generated: Draft[] = [];
  if (first && isCaption) {
    const params = { caption: first.text, caption_entities: first.entities };
    generated.push({ method: 'editMessageCaption', params });
  } else if (first) generated.push({ ...toTextDraft(first), method: 'editMessageText' });
  return [...withNative(generated, native, defaultMethod), ...withShared(rest.map(toTextDraft), native)];
}

function without(keys: string[], params: Payload): Payload {
  const kept = Object.fromEntries(Object.entries(params).filter(([key]) => !keys.includes(key)));
  const inItem = (item: unknown): unknown => (isRecord(item) ? without(keys, item) : item);
  return { ...kept, media: Array.isArray(kept.media) ? kept.media.map(inItem) : inItem(kept.media) };
}

export function render(bot: TelegramBot, message: OutboundReply, { concessions }: RenderContext): Rendering {
  const address = addressOf(message.to);
  const text = bareText(message, TEXT_LENGTH_MAX);
  if (text && !mayNotifyOthers(text, message.to))
    return { ok: true, requests: [telegramRequest(bot, 'sendMessage', Object.assign(address, { text }))] };

  const reply = cleanReply(message, MESSAGE_ID);
  if (!reply.ok) return reply;
  const { native, targets } = reply;
  const rows = rowsOf(reply);
  const refusal =
    refuseButtons(rows.flat()) ??
    refuseTooLarge(reply.files, bytesMaxOf, 'Telegram') ??
    (native && refuseMethod(native, targets.edit !== undefined));
  if (refusal) return refusal;
  const actions = renderActions(bot, message, reply);
  if (!actions.ok) return actions;

  const keyboard = toKeyboard(rows);
  let drafts = targets.edit
    ? draftEdit(message, reply, concessions)
    : draftNew(message, reply, Boolean(keyboard ?? native?.reply_markup), concessions);
  if (native && !targets.edit) drafts = withNative(drafts, native, 'sendMessage');
  const exposure = refuseExposure(drafts);
  if (exposure) return exposure;

  const { chat_id, business_connection_id } = address;
  const edited = {
    chat_id,
    business_connection_id,
    message_id: toWireId(targets.edit),
    inline_message_id: undefined,
  };
  const quote = targets.reply_to && {
    message_id: toWireId(targets.reply_to),
    allow_sending_without_reply: true,
  };
  const givenUp = concessions.flatMap((concession) => KEYS_GIVEN_UP[concession]);
  const keyboardIndex = drafts.findLastIndex(({ method }) => !BUTTONLESS_METHODS.includes(method));
  if (keyboard && drafts.every(({ method }) => method === 'sendMediaGroup'))
    return refuse('invalid_button', 'an album takes no buttons; add a "text" to carry them');
  const messages = drafts.map((draft, index) => {
    const isEdit = draft.method.startsWith('edit');
    const params = {
      reply_parameters: index === 0 && !isEdit ? quote : undefined,
      reply_markup: index === keyboardIndex ? keyboard : undefined,
      ...draft.params,
    };
    return toRequest(bot, isEdit ? edited : address, {
      ...draft,
      params: givenUp.length > 0 ? without(givenUp, params) : params,
    });
  });
  return { ok: true, requests: [...actions.requests, ...messages] };
}
