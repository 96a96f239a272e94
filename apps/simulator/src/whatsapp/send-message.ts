import type { ApiAnswer, ApiOutcome, JsonObject } from '../http/exchange.js';
import { failure, invalid, invalidParameter, invalidValue, ok, SUCCESS } from './answers.js';
import type { Call } from './call.js';
import { identityOf, isUserId, userKey } from './identity.js';
import { messageBody, readReceipt, type MessageBody } from './message-body.js';
import { contentOf } from './message-content.js';
import { newMessageId } from './notifications.js';
import { statusNotification, type StatusError } from './statuses.js';

const WINDOW_CLOSED = {
  code: 131047,
  title: 'Re-engagement message',
  details: 'More than 24 hours have passed since the user last wrote to this number',
};

/** `to` wins when both are given. */
export function addresseeOf({ to, recipient }: JsonObject): string | undefined {
  const input = to ?? recipient;
  return typeof input === 'string' ? userKey(input) : undefined;
}

export function sendMessage(call: Call): ApiOutcome {
  const {
    app,
    number,
    params: body,
    request: { arrivedAtMs },
  } = call;
  if ('status' in body) return markRead(call);
  const chat = addresseeOf(body);
  if (!chat) return invalidParameter('The parameter to or recipient is required');
  const parsed = messageBody.safeParse(body);
  if (!parsed.success) return invalid(parsed.error);
  const message = parsed.data;

  if (message.type === 'reaction') {
    return app.gate.act({ name: 'react', chat, params: body, arrivedAtMs }, () =>
      app.conversations.chatOf(message.reaction.message_id) === undefined
        ? invalidValue('reaction.message_id names no message')
        : accept(call, chat, message, () => ['sent']),
    );
  }
  const content = contentOf(call, message);
  if ('status' in content) return content;
  return app.gate.pass({ chat, text: content.text, arrivedAtMs }, () =>
    accept(call, chat, message, (messageId) => {
      app.conversations.remember(messageId, chat);
      const place = {
        channel: 'whatsapp',
        chat,
        account: number.phoneNumberId,
        via: 'message',
        messageId,
      } as const;
      app.gate.record.accept({
        ...place,
        ...content,
        replyTo: message.context?.message_id,
        arrivedAtMs,
        body,
      });
      return ['sent', 'delivered'];
    }),
  );
}

/** `show` runs if the message reaches the user, and returns the statuses that follow. */
function accept(
  call: Call,
  chat: string,
  message: MessageBody,
  show: (messageId: string) => string[],
): ApiAnswer {
  const {
    app,
    number,
    request: { arrivedAtMs },
  } = call;
  const { to, recipient, type, biz_opaque_callback_data: callbackData } = message;
  const isLate =
    app.window !== 'off' &&
    type !== 'template' &&
    !app.conversations.isWindowOpen(number.phoneNumberId, chat, arrivedAtMs);
  const late = (): ApiAnswer => failure(400, WINDOW_CLOSED.code, WINDOW_CLOSED.title, WINDOW_CLOSED.details);
  if (isLate && app.window === 'refuse') return late();
  const level = app.standingOf(number).throughput;
  const throttled = app.limiter.takeSend(
    number.phoneNumberId,
    level,
    type === 'reaction' ? undefined : chat,
    arrivedAtMs,
  );
  if (throttled) return throttled;

  const messageId = newMessageId();
  const contact =
    to === undefined
      ? { input: recipient, user_id: recipient }
      : { input: to, wa_id: identityOf(chat).phone };
  const receipt = { id: messageId, ...(type === 'template' && { message_status: 'accepted' }) };
  const answer = ok({ messaging_product: 'whatsapp', contacts: [contact], messages: [receipt] });
  // Not held back for the answer, nor for each other: Meta's statuses overtake both.
  const report = (status: string, error?: StatusError): void =>
    void app.notify(statusNotification(number, status, { messageId, chat, callbackData }, error));

  if (to !== undefined && isUserId(to)) {
    // Meta answers 200 and delivers nothing; only the record can tell.
    const description = 'Accepted but never delivered: a user id belongs in recipient, not in to';
    return { ...answer, refusal: { code: 0, description, throttled: false } };
  }
  if (isLate) {
    report('failed', WINDOW_CLOSED);
    return { ...answer, refusal: late().refusal };
  }
  for (const status of show(messageId)) if (app.statuses && app.delivery.url !== undefined) report(status);
  return answer;
}

function markRead({ app, params, request: { arrivedAtMs } }: Call): ApiOutcome {
  const parsed = readReceipt.safeParse(params);
  if (!parsed.success) return invalid(parsed.error);
  const chat = app.conversations.chatOf(parsed.data.message_id);
  if (chat === undefined) return invalidValue('message_id names no message');
  const name = parsed.data.typing_indicator ? 'typing' : 'read';
  return app.gate.act({ name, chat, params, arrivedAtMs }, () => SUCCESS);
}
