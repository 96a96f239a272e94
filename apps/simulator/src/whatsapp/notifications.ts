import { randomUUID } from 'node:crypto';
import { chatOf, InvalidInputError, nameOf, unixSeconds } from '../core/deliveries.js';
import type { Actor, PressInput, SayInput } from '../core/types.js';
import { isJsonObject, type JsonObject } from '../http/exchange.js';
import type { WhatsAppAppState, WhatsAppNumber } from './app-state.js';
import { identityOf, isUserId, userKey } from './identity.js';

const DEFAULT_GROUP = 'c2ltdWxhdGVkIGdyb3Vw';

type Item = JsonObject & { id: string };

interface Change {
  field: 'messages';
  value: JsonObject & { contacts?: JsonObject[]; messages?: Item[]; statuses?: Item[] };
}

export interface WhatsAppNotification {
  object: 'whatsapp_business_account';
  entry: { id: string; changes: Change[] }[];
}

export interface InboundMessage {
  number: WhatsAppNumber;
  contact: JsonObject & { user_id: string };
  message: Item;
}

export function newMessageId(): string {
  return `wamid.${Buffer.from(randomUUID()).toString('base64')}`;
}

/** Outside a group the chat is the user, whatever `chat` says. */
export function whatsAppChatOf(actor: Actor): string {
  return userKey(actor.group ? chatOf(actor, DEFAULT_GROUP) : actor.user);
}

export function textMessage(app: WhatsAppAppState, input: SayInput): InboundMessage {
  return inbound(app, input, { type: 'text', text: { body: input.text } });
}

export function buttonReply(app: WhatsAppAppState, input: PressInput): InboundMessage {
  const offer = app.gate.record.offering(whatsAppChatOf(input), input.value);
  const title = offer?.buttons.flat().find(({ value }) => value === input.value)?.label ?? input.value;
  const offered = offer?.body.interactive;
  const type = isJsonObject(offered) && offered.type === 'list' ? 'list_reply' : 'button_reply';
  const actor = { ...input, number: input.number ?? offer?.account };
  return inbound(app, actor, {
    context: {
      from: numberOf(app, actor).displayPhoneNumber,
      id: String(input.messageId ?? offer?.messageId ?? newMessageId()),
    },
    type: 'interactive',
    interactive: { type, [type]: { id: input.value, title } },
  });
}

/** An entry for each business account, and in it a change for each number. */
export function messagesNotification(messages: readonly InboundMessage[]): WhatsAppNotification {
  const entry: WhatsAppNotification['entry'] = [];
  for (const number of new Set(messages.map((item) => item.number))) {
    const own = messages.filter((item) => item.number === number);
    const contacts = [...new Map(own.map(({ contact }) => [contact.user_id, contact])).values()];
    const change = toChange(number, { contacts, messages: own.map(({ message }) => message) });
    const account = entry.find(({ id }) => id === number.businessAccountId);
    if (account) account.changes.push(change);
    else entry.push({ id: number.businessAccountId, changes: [change] });
  }
  return { object: 'whatsapp_business_account', entry };
}

export function statusNotification(
  number: WhatsAppNumber,
  status: string,
  send: { messageId: string; chat: string; callbackData: string | undefined },
): WhatsAppNotification {
  const { phone, userId } = identityOf(send.chat);
  const item = {
    id: send.messageId,
    status,
    timestamp: String(unixSeconds()),
    recipient_id: phone,
    recipient_user_id: userId,
    biz_opaque_callback_data: send.callbackData,
  };
  const changes = [toChange(number, { statuses: [item] })];
  return { object: 'whatsapp_business_account', entry: [{ id: number.businessAccountId, changes }] };
}

function inbound(app: WhatsAppAppState, actor: Actor, content: JsonObject): InboundMessage {
  const { phone, userId } = identityOf(userKey(actor.user));
  if (!isUserId(userId)) {
    throw new InvalidInputError(
      `A WhatsApp user is a phone number or an id like US.123, unlike "${actor.user}"`,
    );
  }
  return {
    number: numberOf(app, actor),
    contact: { profile: { name: nameOf(actor) }, ...(phone && { wa_id: phone }), user_id: userId },
    message: {
      ...(phone && { from: phone }),
      from_user_id: userId,
      ...(actor.group && { group_id: whatsAppChatOf(actor) }),
      id: newMessageId(),
      timestamp: String(unixSeconds()),
      ...content,
    },
  };
}

function numberOf({ numbers }: WhatsAppAppState, { number }: Actor): WhatsAppNumber {
  const found =
    number === undefined ? numbers[0] : numbers.find((own) => own.phoneNumberId === String(number));
  if (!found) throw new InvalidInputError(`This WhatsApp app has no number with the id "${number}"`);
  return found;
}

function toChange(number: WhatsAppNumber, items: Change['value']): Change {
  const metadata = { display_phone_number: number.displayPhoneNumber, phone_number_id: number.phoneNumberId };
  return { value: { messaging_product: 'whatsapp', metadata, ...items }, field: 'messages' };
}
