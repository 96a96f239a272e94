import { Injectable } from '@nestjs/common';
import { adapterFor, escapeMarkdown } from '#channels';
import { LIMITS, originOf, renderTemplate, type ReplyAction } from '#contracts';
import type { Action, ActionContext, ActionResult } from '../action.js';
import { permanent } from '../permanent.js';
import { variablesFor } from '../template-variables.js';
import { messageFor } from './language.js';

/** Answers from the configuration alone, in the user's language. */
@Injectable()
export class AutoReplyAction implements Action<'reply'> {
  readonly key = 'reply';

  async run(options: ReplyAction, context: ActionContext): Promise<ActionResult> {
    const { event, tenant } = context;
    // Answering a status causes another status, and answering a bot may cause another answer.
    if (event.type === 'status' || event.user?.is_bot || originOf(event) !== 'user') return { answer: {} };
    // A deletion or a pin names no one, and may be the bot's own doing.
    if (event.type === 'other' && !event.user) return { answer: {} };
    if (!adapterFor(event.channel).replyDestination(event)) return { answer: {} };

    const message =
      options.message === undefined ? options : messageFor(tenant, options.message, event.user?.language);
    const template = message?.text ?? '';
    const variables = await variablesFor([template], context, context.decided.state);
    const format = options.format ?? message?.format;
    const text = renderTemplate(template, variables, format === 'markdown' ? escapeMarkdown : undefined);

    if (text.length > LIMITS.replyTextLength) {
      const detail = `the filled template is over ${LIMITS.replyTextLength} characters`;
      return permanent('reply_too_long', detail);
    }
    // As when "{{text}}" meets a sticker: there is nothing to say, and no platform takes a blank message.
    if (!text.trim()) return { answer: {} };
    const { buttons, list } = (options.buttons ?? options.list) ? options : (message ?? options);
    const { attachments = message?.attachments, mentions = message?.mentions, quote } = options;
    const reply = { text, format, buttons, list, attachments, mentions, reply_to: quote || undefined };
    return { answer: { replies: [reply] } };
  }
}
