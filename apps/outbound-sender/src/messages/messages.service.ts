import { Injectable } from '@nestjs/common';
import { adapterFor } from '#channels';
import { isoNow } from '#concurrency';
import { type OutboundReply, type SendRequest, splitReply } from '#contracts';
import { Refusal, requestTime } from '#service';
import { planOf } from '../sending/plan.js';
import { identityOf, Submissions } from './submissions.js';

@Injectable()
export class MessagesService {
  constructor(private readonly submissions: Submissions) {}

  /** Refuses now what the platform would refuse later, while the caller is still there to hear it. */
  async accept(request: SendRequest, idempotencyKey: string | undefined): Promise<string> {
    const { tenant_id, bot_id, chat_id, account_id, thread_id, ...reply } = request;
    const { content, terms } = splitReply(reply);
    const bot = await this.submissions.botOf(request);
    const identity = identityOf(request, idempotencyKey);
    const isDue = terms.send_at === undefined || Date.parse(terms.send_at) <= Date.now();
    if (isDue) await this.submissions.refuseNewIfFull(tenant_id, identity);
    const to = adapterFor(bot.channel).sendDestination(bot, { tenant_id, chat_id, account_id, thread_id });
    if (!('chat_id' in to)) throw Refusal.invalid([to]);

    const { id } = identity;
    const message: OutboundReply = {
      version: 1,
      id,
      tenant_id,
      bot_id,
      channel: bot.channel,
      to,
      content,
      ...terms,
      created_at: isoNow(),
    };
    try {
      const plan = await requestTime.onText(tenant_id, content, () => planOf(message, bot));
      if (!plan.ok) throw new Refusal('invalid', plan.detail);
    } catch (error) {
      // The caller of a repeat must not believe that the first was refused.
      const isOutOfTime = error instanceof Refusal && error.kind === 'too_many';
      if (!isOutOfTime || !(await this.submissions.isRepeat(identity))) throw error;
    }
    await this.submissions.submit(message, bot, identity);
    return id;
  }
}
