import { Injectable } from '@nestjs/common';
import type { BotEvent, RemindRule } from '#contracts';
import type { Action, ActionContext, ActionResult } from '../actions/action.js';
import { AutoReplyAction } from '../actions/reply/reply.action.js';

/** A key holds in the whole tenant, and a route's name for a reminder only in its conversation. */
const keyOf = (name: string, { conversation_id }: BotEvent): string => `${name}:${conversation_id}`;

const inSeconds = (seconds: number): string => new Date(Date.now() + seconds * 1000).toISOString();

@Injectable()
export class RemindAction implements Action<'remind'> {
  readonly key = 'remind';

  constructor(private readonly reply: AutoReplyAction) {}

  async run(
    { in_seconds, max_late_seconds, name, ephemeral, ...reply }: RemindRule,
    context: ActionContext,
  ): Promise<ActionResult> {
    const result = await this.reply.run(reply, context);
    if (!('answer' in result)) return result;
    const terms = {
      send_at: inSeconds(in_seconds),
      expires_at: max_late_seconds === undefined ? undefined : inSeconds(in_seconds + max_late_seconds),
      key: name && keyOf(name, context.event),
      ...(ephemeral === false && { ephemeral }),
    };
    return { answer: { replies: result.answer.replies?.map((each) => ({ ...each, ...terms })) } };
  }
}

@Injectable()
export class CancelReminderAction implements Action<'cancel_reminder'> {
  readonly key = 'cancel_reminder';

  run(names: string[], { event }: ActionContext): Promise<ActionResult> {
    return Promise.resolve({ answer: { cancel: names.map((name) => keyOf(name, event)) } });
  }
}
