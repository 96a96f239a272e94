import { Injectable } from '@nestjs/common';
import { type Shipment, TICKET_LIMITS, type TicketDelivery } from '#contracts';
import { Database, EVERY_TENANT, type Reach, statement, unindexed } from '#database';
import { GateMover } from '#lanes';
import { insertIntoOutbox, Outbox, outboxColumns } from '#outbox';
import { SCHEMA } from '../schema.js';
import { type Entry, parseFiles, storedFilesOf } from './entry.js';
import { readTicket, type Ticket, TICKET_JSON } from './ticket.js';

const NEXT_NUMBER = statement<{ latest: number }>(`
  INSERT INTO ${SCHEMA}.ticket_numbers AS known VALUES ($1, 1)
  ON CONFLICT (tenant_id) DO UPDATE SET latest = known.latest + 1 RETURNING latest`);

const FIND = statement<{ ticket: unknown }>(
  `SELECT ${TICKET_JSON} AS ticket FROM ${SCHEMA}.tickets t WHERE t.id = $1`,
);

/** The ticket's row is locked before the task takes its place in the outbox, so no reply falls behind a closing. */
const SUBMIT = statement(`
  WITH ticket AS (
    UPDATE ${SCHEMA}.tickets SET
      revision = revision + 1, entry_count = entry_count + 1, updated_at = now(), active_at = now(),
      assignee = CASE WHEN $8 = 'assignment' THEN $11 ELSE assignee END,
      closed_at = CASE WHEN $8 = 'closing' THEN now() END,
      closed_by = CASE WHEN $8 = 'closing' THEN 'agent' END
    WHERE id = $6 AND ${unindexed('closed_at IS NULL')} AND (entry_count < ${TICKET_LIMITS.entries} OR $8 = 'closing')
      AND NOT EXISTS (SELECT FROM ${SCHEMA}.ticket_entries WHERE id = $7)
    RETURNING id, tenant_id
  ), added AS (
    INSERT INTO ${SCHEMA}.ticket_entries (id, ticket_id, tenant_id, kind, author, author_key, text, files, fingerprint)
    SELECT $7, id, tenant_id, $8, $9, $10, $11, $12, $13 FROM ticket
    ON CONFLICT DO NOTHING RETURNING id
  ), shipped AS (${insertIntoOutbox(SCHEMA, 1, 'EXISTS (TABLE added)')})
  TABLE added`);

/** Receipts can overtake each other, so the one of the highest rank stands. */
const NOTE_DELIVERY = statement(`
  WITH noted AS (
    UPDATE ${SCHEMA}.ticket_entries SET delivery = $2, delivery_rank = $3 WHERE id = $1 AND delivery_rank < $3
    RETURNING ticket_id
  )
  UPDATE ${SCHEMA}.tickets SET revision = revision + 1, updated_at = now() WHERE id = (TABLE noted)`);

type StoredEntry = Pick<Entry, 'id' | 'kind'> &
  Record<'author' | 'text' | 'files' | 'fingerprint', string | null>;

const ENTRIES = `SELECT id, kind, author, text, files, fingerprint FROM ${SCHEMA}.ticket_entries`;
const ENTRY = statement<StoredEntry>(`${ENTRIES} WHERE id = $1`);
const DEFERRED = statement<StoredEntry>(
  `${ENTRIES} WHERE ticket_id = $1 AND deferred ORDER BY place LIMIT $2`,
);

function readEntry({
  id,
  kind,
  author,
  text,
  files,
  fingerprint,
}: StoredEntry): Entry & { fingerprint: string | null } {
  return {
    id,
    kind,
    author: author ?? undefined,
    text: text ?? undefined,
    files: parseFiles(files),
    fingerprint,
  };
}

/** All that this writes is safe to write again, so it need not commit with a job. */
@Injectable()
export class TicketsRepository {
  private readonly gates: GateMover;

  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
  ) {
    this.gates = new GateMover(database, SCHEMA);
  }

  async nextNumber(tenantId: string): Promise<number> {
    const [row] = await this.database.run(NEXT_NUMBER, [tenantId]);
    return row?.latest ?? 1;
  }

  async find(id: string, reach = EVERY_TENANT): Promise<Ticket | undefined> {
    const [row] = await this.database.for(reach).run(FIND, [id]);
    return readTicket(row?.ticket);
  }

  async entry(id: string, reach = EVERY_TENANT): Promise<ReturnType<typeof readEntry> | undefined> {
    const [row] = await this.database.for(reach).run(ENTRY, [id]);
    return row && readEntry(row);
  }

  async deferred(ticketId: string, limit: number): Promise<Entry[]> {
    return (await this.database.run(DEFERRED, [ticketId, limit])).map(readEntry);
  }

  /** Adds an agent's entry and ships its task, or does neither: the ticket is closed or full, or has the entry. */
  async submit(
    reach: Reach,
    ticketId: string,
    entry: Entry,
    fingerprint: string,
    task: Shipment,
  ): Promise<boolean> {
    const { id, kind, author, author_key, text } = entry;
    const values = [ticketId, id, kind, author, author_key, text, storedFilesOf(entry), fingerprint];
    const added = await this.database
      .for(reach)
      .run(SUBMIT, [...outboxColumns([this.outbox.rowOf(task)]), ...values]);
    this.outbox.wake();
    return added.length > 0;
  }

  /** A failure outranks the word that the message was sent, and a replay outranks both. */
  async noteDelivery(entryId: string, delivery: TicketDelivery, replay: number): Promise<void> {
    const rank = 2 * replay + (delivery.status === 'sent' ? 1 : 2);
    await this.database.run(NOTE_DELIVERY, [entryId, JSON.stringify(delivery), rank]);
  }

  /**
   * What arrived just before a ticket opened is waiting for a route that will no longer take it, and whose handler
   * may be down. This moves it to the gate that is never closed, where it is matched again.
   */
  reroute({ whereabouts: { tenant_id, conversation_id } }: Ticket): Promise<void> {
    return this.gates.move(conversation_id, `${tenant_id}/`);
  }
}
