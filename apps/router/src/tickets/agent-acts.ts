import { Injectable } from '@nestjs/common';
import { isoNow } from '#concurrency';
import { entryOfMessage, type OutboundReply, type Reply, shipMessage, type TicketDelivery } from '#contracts';
import type { Consequences } from '../actions/action.js';
import { turnEffectOf } from '../transcripts/turn-effect.js';
import { OBSTACLES } from './desk.js';
import { Lifecycle } from './lifecycle.js';
import { Posts, type Turn } from './support-chat/posts.js';
import { actPost, closingPost, deliveryPost } from './support-chat/wording.js';
import { queueOf, type TaskData, together } from './tasks.js';
import type { Ticket } from './ticket.js';
import { TicketsRepository } from './tickets.repository.js';

type Act = TaskData<'ticket.act'>;

function replyOf(ticket: Ticket, { entry, origin }: Act, content: Reply, event_id: string): OutboundReply {
  const { whereabouts: about, destination: to } = ticket;
  const { tenant_id, bot_id, channel, conversation_id, chat } = about;
  return {
    version: 1,
    id: entry.id,
    tenant_id,
    bot_id,
    channel,
    to,
    event_id,
    conversation_id,
    // In a group, the quote says whom it is for.
    content: chat?.kind === 'private' ? content : { ...content, reply_to: true },
    receipt: {
      task: 'ticket.replied',
      queue: queueOf(ticket),
      about,
      memo: { ticket_id: ticket.id, origin },
    },
    created_at: isoNow(),
  };
}

/** Carries out what the desk has taken from agents, and tells them when a reply did not get through. */
@Injectable()
export class AgentActs {
  constructor(
    private readonly tickets: TicketsRepository,
    private readonly lifecycle: Lifecycle,
    private readonly posts: Posts,
  ) {}

  async carryOut(ticket: Ticket, act: Act, turn: Turn): Promise<Consequences | undefined> {
    const { entry, content, origin } = act;
    // The bot may have closed it meanwhile, and the agent's note is then still to be posted.
    if (entry.kind === 'closing')
      return ticket.holds
        ? this.lifecycle.close(ticket, 'agent', turn, entry)
        : this.posts.announce(ticket, closingPost(ticket, entry), turn);
    const announce = (): Consequences | undefined =>
      this.posts.announce(ticket, actPost(ticket, act), turn, { quoted: origin });
    if (!content) return announce();

    if (!ticket.holds) {
      const refusal = { status: 'failed', reason: 'ticket_closed', detail: OBSTACLES.closed };
      return this.tell(ticket, { id: entry.id, replay: 0, origin }, refusal, turn);
    }
    const { event, tenant } = turn;
    const reply = replyOf(ticket, act, content, event.id);
    const said = tenant.transcripts === false ? undefined : entryOfMessage(reply, reply.created_at);
    const effects = said ? [turnEffectOf(event, [{ ...said, from: 'agent', author: entry.author }])] : [];
    return together(
      { shipments: [shipMessage(reply)], effects },
      origin === undefined ? announce() : undefined,
    );
  }

  takeReceipt(
    ticket: Ticket,
    receipt: TaskData<'ticket.replied'>,
    turn: Turn,
  ): Promise<Consequences | undefined> {
    const { id, replay, memo, reason, detail, fallback_template } = receipt;
    const status = receipt.status === 'sent' ? 'sent' : 'failed';
    return this.tell(
      ticket,
      { id, replay, origin: memo.origin },
      { status, reason, detail, fallback_template },
      turn,
    );
  }

  private async tell(
    ticket: Ticket,
    { id, replay, origin }: { id: string; replay: number; origin: string | undefined },
    delivery: TicketDelivery,
    turn: Turn,
  ): Promise<Consequences | undefined> {
    await this.tickets.noteDelivery(id, delivery, replay);
    const post = deliveryPost(ticket, delivery, replay);
    return post === undefined ? undefined : this.posts.announce(ticket, post, turn, { quoted: origin });
  }
}
