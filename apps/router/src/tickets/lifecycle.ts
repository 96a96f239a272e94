import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { adapterFor } from '#channels';
import { isoNow } from '#concurrency';
import {
  type BotEvent,
  type Cause,
  deriveId,
  type Destination,
  eventLaneOf,
  partsOf,
  raiseEvent,
  SPOKEN_TYPES,
  type Tenant,
  TICKET_LIMITS,
  whereaboutsOf,
} from '#contracts';
import { Schedule } from '#outbox';
import { Counter } from '#telemetry';
import type { Consequences } from '../actions/action.js';
import { Transcripts } from '../transcripts/transcripts.js';
import { additionOf, openingOf } from './effects.js';
import { closingIdOf, type Entry, kept, messageOf } from './entry.js';
import { Posts, type Turn } from './support-chat/posts.js';
import { closingPost, openingPost, TRANSCRIPT_ENTRIES } from './support-chat/wording.js';
import { raise, together } from './tasks.js';
import { type Closer, summaryOf, type Ticket } from './ticket.js';
import { TicketsRepository } from './tickets.repository.js';

const CATCH_UP_MS_MIN = 2000;

const changes = new Counter('relevo_tickets_total', 'Tickets opened and closed', ['tenant_id', 'change']);

function idleMsOf({ support }: Tenant): number {
  return (support?.idle_timeout_seconds ?? TICKET_LIMITS.idleSecondsDefault) * 1000;
}

function timerOf({ id }: Ticket): string {
  return deriveId('ticket-timer', id);
}

/** Agents answer long after an interaction's token has expired. */
function destinationOf(event: BotEvent): Destination | undefined {
  const isInTurn = event.chat !== undefined && eventLaneOf(event) === event.conversation_id;
  const to = isInTurn ? adapterFor(event.channel).replyDestination(event) : undefined;
  return to && { ...to, interaction: undefined };
}

/** Opens and closes tickets, always in their conversation's turn. */
@Injectable()
export class Lifecycle {
  constructor(
    private readonly tickets: TicketsRepository,
    private readonly transcripts: Transcripts,
    private readonly posts: Posts,
    private readonly schedule: Schedule,
  ) {}

  async open(reason: string | undefined, turn: Turn): Promise<Consequences | Cause> {
    const { event, tenant, span } = turn;
    const destination = destinationOf(event);
    if (!destination)
      return {
        reason: 'nowhere_to_reply',
        detail: `a ${event.platform_type} event has no chat to hand over`,
      };

    const [number, transcript] = await Promise.all([
      this.tickets.nextNumber(tenant.id),
      tenant.support?.chat ? this.transcripts.before(turn, TRANSCRIPT_ENTRIES) : [],
    ]);
    const id = randomUUID();
    const said = SPOKEN_TYPES.has(event.type)
      ? partsOf(event).flatMap((part) => messageOf(id, part) ?? [])
      : [];
    const [first, ...later] = said;
    const ticket: Ticket = {
      id,
      number,
      whereabouts: whereaboutsOf(event),
      destination,
      reason: kept(reason),
      opened_at: isoNow(),
      holds: true,
      entry_count: said.length,
      idle_ms: 0,
      unsent_posts: 0,
      has_deferred: false,
    };
    changes.inc({ tenant_id: tenant.id, change: 'opened' });
    const hasFiles = Boolean(first?.files?.length);
    return together(
      {
        effects: [
          openingOf(ticket),
          ...said.map((entry) => additionOf(ticket, entry, { deferred: entry !== first })),
        ],
        shipments: [raise('ticket.reroute', ticket, { id: deriveId('ticket-reroute', id), span })],
      },
      this.watch(ticket, turn),
      this.posts.announce(ticket, openingPost(ticket, transcript, hasFiles ? undefined : first), turn),
      first && hasFiles ? this.posts.show(ticket, first, turn) : undefined,
      later.length > 0 ? this.catchUpLater(ticket, turn) : undefined,
    );
  }

  /** The timer is not moved by each message: when it fires early, it is set again for the time that is left. */
  checkIdle(ticket: Ticket, turn: Turn): Consequences | undefined {
    // One that an agent has closed has its own task on the way.
    if (ticket.closed_by) return undefined;
    return ticket.idle_ms < idleMsOf(turn.tenant)
      ? this.watch(ticket, turn)
      : this.close(ticket, 'timeout', turn);
  }

  close(ticket: Ticket, closer: Closer, turn: Turn, words?: Pick<Entry, 'author' | 'text'>): Consequences {
    changes.inc({ tenant_id: turn.tenant.id, change: 'closed' });
    const closing = { closed_by: ticket.closed_by ?? closer, closed_at: isoNow() };
    const entry: Entry = { ...words, id: closingIdOf(ticket.id), kind: 'closing' };
    const event = raiseEvent(
      ticket.whereabouts,
      { id: deriveId('ticket-closed', ticket.id), span: turn.span },
      {
        type: 'ticket',
        platform_type: 'closed',
        ticket: { ...summaryOf(ticket), change: 'closed', ...closing },
      },
    );
    // Its turn comes after the user's words that are still to be posted. An agent's entry is stored already.
    const deferred = closer !== 'agent' && ticket.has_deferred;
    return together(
      {
        effects: [additionOf(ticket, entry, { ...closing, deferred }), this.schedule.cancel(timerOf(ticket))],
        shipments: [event],
      },
      deferred ? undefined : this.announceClosing({ ...ticket, ...closing }, entry, turn),
    );
  }

  announceClosing(ticket: Ticket, entry: Entry, turn: Turn): Consequences | undefined {
    return this.posts.announce(ticket, closingPost(ticket, entry), turn, { id: entry.id });
  }

  /** Sets the timer that posts the entries which were deferred. */
  catchUpLater(ticket: Ticket, { event, span }: Turn, delayMs = 0): Consequences {
    const atMs = Date.now() + Math.max(Math.ceil(delayMs), CATCH_UP_MS_MIN);
    const task = raise('ticket.catch_up', ticket, {
      id: deriveId('ticket-catch-up', ticket.id, event.id),
      span,
      atMs,
    });
    return { effects: [this.schedule.set(deriveId('ticket-catch-up', ticket.id), atMs, task)] };
  }

  private watch(ticket: Ticket, { event, tenant, span }: Turn): Consequences {
    const atMs = Math.ceil(Date.now() + idleMsOf(tenant) - ticket.idle_ms);
    const task = raise('ticket.idle', ticket, {
      id: deriveId('ticket-idle', ticket.id, event.id),
      span,
      atMs,
    });
    return { effects: [this.schedule.set(timerOf(ticket), atMs, task)] };
  }
}
