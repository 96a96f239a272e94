import { quote, type Reply } from '#contracts';
import { type Refusal, refuse } from '../shared/refusal.js';
import type { Payload } from '../shared/reply.js';
import type { Draft } from './draft.js';

/** Shows a message to one member of a group. */
export const EPHEMERAL_KEY = 'ephemeral_message_parameters';

const EPHEMERAL_METHODS = [
  'sendMessage',
  'sendRichMessage',
  'sendPhoto',
  'sendLivePhoto',
  'sendVideo',
  'sendVideoNote',
  'sendAnimation',
  'sendAudio',
  'sendVoice',
  'sendDocument',
  'sendSticker',
  'sendLocation',
  'sendVenue',
  'sendContact',
];
const SEND_METHODS = [
  ...EPHEMERAL_METHODS,
  'sendMediaGroup',
  'sendPaidMedia',
  'sendPoll',
  'sendChecklist',
  'sendDice',
  'sendGame',
  'sendInvoice',
  'copyMessage',
  'forwardMessage',
];
const EDIT_METHODS = ['editMessageText', 'editMessageCaption', 'editMessageMedia', 'editMessageReplyMarkup'];

/** What is meant for the whole reply, however many messages it takes. */
const SHARED_KEYS = [
  'link_preview_options',
  'disable_notification',
  'protect_content',
  'allow_paid_broadcast',
  EPHEMERAL_KEY,
];

export function asksPrivacy({ ephemeral, native }: Reply): boolean {
  return ephemeral === true || Boolean(native?.telegram?.[EPHEMERAL_KEY]);
}

/** Telegram ignores a parameter that a method lacks. */
export function refuseExposure(drafts: Draft[]): Refusal | undefined {
  const exposed = drafts.find(
    ({ method, params }) => params[EPHEMERAL_KEY] && !EPHEMERAL_METHODS.includes(method),
  );
  return (
    exposed && refuse('cannot_be_private', `Telegram shows the result of ${exposed.method} to the whole chat`)
  );
}

export function refuseMethod({ method }: Payload, isEdit: boolean): Refusal | undefined {
  if (method === undefined) return undefined;
  if (typeof method === 'string' && (isEdit ? EDIT_METHODS : SEND_METHODS).includes(method)) return undefined;
  const named = typeof method === 'string' ? quote(method) : 'not a name';
  return refuse(
    'invalid_native',
    `"native.telegram.method" is ${named}; it must ${isEdit ? 'edit a message' : 'send a message to the chat'}. Use a call for anything else`,
  );
}

/** Gives each draft those of the payload's keys that are meant for the whole reply. */
export function withShared(drafts: Draft[], native: Payload): Draft[] {
  const shared = Object.fromEntries(Object.entries(native).filter(([key]) => SHARED_KEYS.includes(key)));
  return drafts.map((draft) => ({ ...draft, params: { ...draft.params, ...shared } }));
}

/** Merges over the last message, or follows it when it names another method. */
export function withNative(drafts: Draft[], { method, ...params }: Payload, defaultMethod: string): Draft[] {
  const all = withShared(drafts, params);
  const last = all.at(-1);
  if (last === undefined || (method !== undefined && method !== last.method))
    return [...all, { method: typeof method === 'string' ? method : defaultMethod, params }];
  // Entities count positions in the text that they were made for.
  if ('text' in params) delete last.params.entities;
  if ('caption' in params) delete last.params.caption_entities;
  return all.with(-1, { ...last, params: { ...last.params, ...params } });
}
