import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { CRM_LIMITS, deriveId, jsonBytes, MINUTE_MS, raiseTask, type Shipment } from '#contracts';
import type { ActionContext, ActionResult } from '../actions/action.js';
import { type Conclusion, taskRoute } from '../extensions/extension.js';
import { Transcripts } from '../transcripts/transcripts.js';
import { contactOf } from './contact.js';
import { Destinations } from './destinations.js';
import { type ClosedTicket, ticketSchema } from './news.js';

const TASK = 'crm-ticket';

/** What led to a ticket is a part of its story. */
const LEAD_UP_MS = 30 * MINUTE_MS;

/** The turn that closed a ticket ends a moment after `closed_at`. */
const CLOSING_MS = 2000;

const closingSchema = z.object({ version: z.literal(1), ticket: ticketSchema, until_ms: z.number() });
type Closing = z.infer<typeof closingSchema>;

/**
 * Puts a closed ticket together with its transcript. That takes a turn in the conversation, so that its contact is in
 * order with the conversation's other writes, and calls nothing outside.
 */
@Injectable()
export class ClosedTickets {
  readonly route = taskRoute(TASK, closingSchema, (closing, context) => this.writeUp(closing, context));

  constructor(
    private readonly transcripts: Transcripts,
    private readonly destinations: Destinations,
  ) {}

  taskAfter({ event, span }: Conclusion): Shipment | undefined {
    if (event.type !== 'ticket' || event.ticket?.change !== 'closed') return undefined;
    const { change: _change, ...ticket } = event.ticket;
    // The event may have waited for a handler, or be a replay, while the conversation went on.
    const closedAtMs = Date.parse(ticket.closed_at ?? event.received_at);
    const data: Closing = { version: 1, ticket, until_ms: Math.min(Date.now(), closedAtMs + CLOSING_MS) };
    return raiseTask(event, { id: deriveId(TASK, event.id), span }, { name: TASK, data });
  }

  private async writeUp(closing: Closing, context: ActionContext): Promise<ActionResult> {
    const [contact, ticket] = await Promise.all([
      contactOf({}, context),
      this.withTranscript(closing, context),
    ]);
    const shipments = this.destinations.tell({ version: 1, type: 'ticket.closed', contact, ticket }, context);
    return { answer: {}, shipments };
  }

  private async withTranscript({ ticket, until_ms }: Closing, context: ActionContext): Promise<ClosedTicket> {
    const fromMs = Date.parse(ticket.opened_at) - LEAD_UP_MS;
    const found = await this.transcripts.between(context, fromMs, until_ms, CRM_LIMITS.transcriptEntries + 1);
    const entries = found.slice(-CRM_LIMITS.transcriptEntries);
    let room: number = CRM_LIMITS.transcriptBytes;
    const transcript = entries.slice(entries.findLastIndex((entry) => (room -= jsonBytes(entry)) < 0) + 1);
    return { ...ticket, transcript, transcript_truncated: transcript.length < found.length };
  }
}
