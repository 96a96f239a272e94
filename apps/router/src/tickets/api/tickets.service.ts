import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import { toPlainText } from '#channels';
import { deriveId, type Reply } from '#contracts';
import { type Caller, idempotencyKeyOf, Refusal, requestTime } from '#service';
import { SpanKind, startSpan } from '#telemetry';
import { type Act, Desk, OBSTACLES } from '../desk.js';
import { closingIdOf, kept } from '../entry.js';
import { TicketsRepository } from '../tickets.repository.js';

export function noSuchTicket(): Refusal {
  return new Refusal('not_found', 'no ticket has that id');
}

/** An agent's request, and the ticket that it is about. */
interface Request {
  caller: Caller;
  params: { id: string };
  body: { agent?: string };
  headers: IncomingHttpHeaders;
}

function entryIdOf(ticketId: string, key: string | undefined): string {
  return key === undefined ? randomUUID() : deriveId('ticket-request', ticketId, key);
}

/** Takes agents' requests to the desk. Each method resolves to the id of the entry. */
@Injectable()
export class TicketsService {
  constructor(
    private readonly tickets: TicketsRepository,
    private readonly desk: Desk,
  ) {}

  async reply(request: Request, content: Reply): Promise<string> {
    const { text, format, template, attachments = [] } = content;
    const words = await requestTime.onText(request.caller.tenantId, content, () =>
      text !== undefined && format === 'markdown' ? toPlainText(text) : text,
    );
    const files = attachments.map(({ data: _data, ...attachment }) => ({ attachment }));
    const entry = {
      kind: 'reply',
      text: words ?? (template && `(template) ${template.name}`),
      files,
    } as const;
    return this.submit(request, entry, content);
  }

  async submit(
    request: Request,
    entry: Pick<Act['entry'], 'kind' | 'text' | 'files'>,
    content?: Reply,
  ): Promise<string> {
    const { caller, params, body, headers } = request;
    const ticket = await this.tickets.find(params.id, caller);
    if (!ticket) throw noSuchTicket();
    const isClosing = entry.kind === 'closing';
    const id = isClosing ? closingIdOf(ticket.id) : entryIdOf(ticket.id, idempotencyKeyOf(headers));
    const act: Act = {
      entry: { ...entry, id, author: kept(body.agent), text: kept(entry.text) },
      // A second closing is refused even if it looks like the first: it may be another agent's.
      fingerprint: isClosing ? randomUUID() : deriveId(entry.kind, JSON.stringify(body)),
      content,
    };
    const span = startSpan(
      { service: 'router', tenantId: ticket.whereabouts.tenant_id },
      { name: `accept ticket ${entry.kind}`, kind: SpanKind.SERVER },
    );
    const obstacle = await this.desk.submit(ticket, act, span, caller).finally(() => span.end());
    if (obstacle) throw new Refusal('conflict', OBSTACLES[obstacle]);
    return id;
  }
}
