import type { Button, SentContent } from '../core/types.js';
import type { ApiAnswer } from '../http/exchange.js';
import { failure, invalidValue } from './answers.js';
import type { Call } from './call.js';
import { MEDIA_RULES } from './media.js';
import type { Interactive, MediaObject, MessageBody } from './message-body.js';
import { fillTemplate } from './template-use.js';

type MediaType = keyof typeof MEDIA_RULES;

/** What the user sees of a well-formed message, or why it cannot be sent. */
export function contentOf(
  call: Call,
  message: Exclude<MessageBody, { type: 'reaction' }>,
): SentContent | ApiAnswer {
  switch (message.type) {
    case undefined:
    case 'text':
      return { text: message.text.body, buttons: [] };
    case 'location':
    case 'contacts':
      return { text: '', buttons: [] };
    case 'template':
      return fillTemplate(call.app.templatesOf(call.number.businessAccountId), message.template);
    case 'interactive': {
      const { header, body } = message.interactive;
      const media =
        header && header.type !== 'text' ? mediaContent(call, header.type, header[header.type]) : undefined;
      return media && 'status' in media
        ? media
        : { ...media, text: body.text, buttons: buttonsOf(message.interactive) };
    }
    default:
      return mediaContent(call, message.type, message[message.type]);
  }
}

function mediaContent(
  { app }: Call,
  type: MediaType,
  media: MediaObject | undefined,
): SentContent | ApiAnswer {
  const { id, link: url, caption = '', filename, voice } = media ?? {};
  const file = id === undefined ? undefined : app.media.get(id);
  if (!file && url === undefined) return invalidValue(`${type}.id is not a valid media attachment id`);
  if (file && type !== 'document' && !MEDIA_RULES[type].types.test(file.mimeType)) {
    return failure(400, 131053, 'Media upload error', `${file.mimeType} cannot be sent as ${type}`);
  }
  const kind = type === 'audio' && voice ? 'voice' : type;
  return {
    text: caption,
    buttons: [],
    attachments: [{ kind, name: filename ?? file?.name, url, id, bytes: file?.bytes }],
  };
}

/** Reply buttons make one row; a list makes a row for each of its own. */
function buttonsOf({ type, action }: Interactive): Button[][] {
  switch (type) {
    case 'button':
      return [action.buttons.map(({ reply }) => ({ label: reply.title, value: reply.id }))];
    case 'list':
      return action.sections.flatMap(({ rows }) =>
        rows.map(({ title, id }) => [{ label: title, value: id }]),
      );
    case 'cta_url':
      return [[{ label: action.parameters.display_text, url: action.parameters.url }]];
  }
}
