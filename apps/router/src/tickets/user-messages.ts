import { Injectable } from '@nestjs/common';
import { TICKET_LIMITS } from '#contracts';
import type { Consequences } from '../actions/action.js';
import type { Conclusion } from '../extensions/extension.js';
import { additionOf, markPosted } from './effects.js';
import { messageOf } from './entry.js';
import { Lifecycle } from './lifecycle.js';
import { Posts, type Turn } from './support-chat/posts.js';
import { together } from './tasks.js';
import type { Ticket } from './ticket.js';
import { TicketsRepository } from './tickets.repository.js';

/** All tickets share the support chat's allowance, so each has only this many places in its queue. */
const UNSENT_POSTS_MAX = 5;
const CATCH_UP_MS_MAX = 60_000;

/** Brings what a user says during a ticket to the agents. */
@Injectable()
export class UserMessages {
  constructor(
    private readonly tickets: TicketsRepository,
    private readonly lifecycle: Lifecycle,
    private readonly posts: Posts,
  ) {}

  /** A replay may have been shown already, so it is deferred: an entry that is there stays as it is. */
  pass(
    ticket: Ticket,
    turn: Turn,
    { replay, part = 0 }: Pick<Conclusion, 'replay' | 'part'>,
  ): Consequences | undefined {
    const entry = messageOf(ticket.id, turn.event);
    if (!entry) return undefined;
    const deferred = replay > 0 || ticket.has_deferred || ticket.unsent_posts + part >= UNSENT_POSTS_MAX;
    return together(
      { effects: [additionOf(ticket, entry, { deferred })] },
      deferred ? undefined : this.posts.show(ticket, entry, turn),
      deferred && !ticket.has_deferred ? this.lifecycle.catchUpLater(ticket, turn) : undefined,
      ticket.entry_count + 1 >= TICKET_LIMITS.entries
        ? this.lifecycle.close(ticket, 'limit', turn)
        : undefined,
    );
  }

  async catchUp(ticket: Ticket, turn: Turn): Promise<Consequences> {
    const room = Math.max(UNSENT_POSTS_MAX - ticket.unsent_posts, 0);
    const waiting = await this.tickets.deferred(ticket.id, room + 1);
    const due = waiting.slice(0, room);
    // A chat that takes nothing may be down for days.
    const delayMs = room > 0 ? 0 : Math.min(ticket.idle_ms / 10, CATCH_UP_MS_MAX);
    return together(
      { effects: due.map(({ id }) => markPosted({ id })) },
      ...due.map((entry) =>
        entry.kind === 'closing'
          ? this.lifecycle.announceClosing(ticket, entry, turn)
          : this.posts.show(ticket, entry, turn),
      ),
      waiting.length > room ? this.lifecycle.catchUpLater(ticket, turn, delayMs) : undefined,
    );
  }
}
