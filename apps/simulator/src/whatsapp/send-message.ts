import {
  isJsonContent,
  isJsonObject,
  parseJson,
  type ApiAnswer,
  type ApiOutcome,
  type ApiRequest,
} from '../http/exchange.js';
import { invalidParameter, invalidToken } from './answers.js';
import type { WhatsAppAppState, WhatsAppNumber } from './app-state.js';
import { identityOf, isUserId, userKey } from './identity.js';
import { contentOf, messageBody } from './message-body.js';
import { newMessageId, statusNotification } from './notifications.js';

export function sendMessage(app: WhatsAppAppState, number: WhatsAppNumber, request: ApiRequest): ApiOutcome {
  const { arrivedAtMs, headers } = request;
  const { record } = app.gate;
  const json = isJsonContent(headers) ? parseJson(request.body.toString()) : undefined;
  const body = isJsonObject(json) ? json : {};
  // `to` wins when both are given.
  const input = body.to ?? body.recipient;
  const chat = typeof input === 'string' ? userKey(input) : undefined;
  const refuse = (answer: ApiAnswer): ApiAnswer => record.note(answer, arrivedAtMs, chat);

  if (app.gate.tokenRevoked || headers.authorization !== `Bearer ${number.accessToken}`)
    return refuse(invalidToken());
  if (!isJsonObject(json)) return refuse(invalidParameter('The body must be a JSON object'));
  if (!chat) return refuse(invalidParameter('The parameter to or recipient is required'));
  const parsed = messageBody.safeParse(body);
  if (!parsed.success) {
    const details = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
    return refuse(invalidParameter(details.join('; ')));
  }

  const { to, biz_opaque_callback_data: callbackData } = parsed.data;
  const { text, buttons } = contentOf(parsed.data);
  return app.gate.pass({ chat, text, arrivedAtMs }, () => {
    const throttled = app.limiter.takeSend(number.phoneNumberId, chat, arrivedAtMs);
    if (throttled) return throttled;

    const messageId = newMessageId();
    const contact = to === undefined ? { input, user_id: input } : { input, wa_id: identityOf(chat).phone };
    const answer = {
      status: 200,
      body: { messaging_product: 'whatsapp', contacts: [contact], messages: [{ id: messageId }] },
    };
    if (to !== undefined && isUserId(to)) {
      // Meta answers 200 and delivers nothing; only the record can tell.
      const description = 'Accepted but never delivered: a user id belongs in recipient, not in to';
      return { ...answer, refusal: { code: 0, description, throttled: false } };
    }

    const account = number.phoneNumberId;
    record.accept({
      channel: 'whatsapp',
      chat,
      account,
      text,
      buttons,
      via: 'message',
      messageId,
      arrivedAtMs,
      body,
    });
    if (app.statuses && app.delivery.url !== undefined) {
      // Not held back for the answer, nor for each other: Meta's statuses overtake both.
      for (const status of ['sent', 'delivered']) {
        void app.delivery.deliver(statusNotification(number, status, { messageId, chat, callbackData }));
      }
    }
    return answer;
  });
}
