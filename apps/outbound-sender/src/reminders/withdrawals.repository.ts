import { Injectable } from '@nestjs/common';
import { Batcher } from '#concurrency';
import { firstOfEach, type OutboundMessage, type Parcel } from '#contracts';
import {
  columns,
  Database,
  type Effect,
  EffectfulStatement,
  statement,
  textArray,
  unprepared,
} from '#database';
import type { Ending } from '#lanes';
import { insertIntoOutbox, outboxColumns, type OutboxRow } from '#outbox';
import { SCHEMA } from '../schema.js';
import { isJobInLane } from './migration.js';

/** A message that has not ended, and where it is. */
export interface Unsent {
  /** `schedule` lasts until it is in its lane. `worker`: an attempt is under way. */
  place: 'schedule' | 'lane' | 'worker';
  lane: string;
  parcel: Parcel<OutboundMessage>;
  progress: string | null;
}

export interface Closing {
  ending: Ending;
  effects: Effect[];
  outbox: OutboxRow[];
}

interface Name {
  id: string;
  tenantId: string;
}

/**
 * One statement, so that a message which is moving from one place to the next is seen in one of them. A plan that was
 * kept from when the lanes were empty would scan them.
 */
const LOCATE = unprepared<Omit<Unsent, 'parcel'> & { parcel: string | null }>(`
  SELECT found.* FROM unnest($1::uuid[], $2::text[]) WITH ORDINALITY AS wanted (id, tenant_id, n)
  LEFT JOIN LATERAL (
    SELECT lane FROM ${SCHEMA}.inbox WHERE id = wanted.id AND tenant_id = wanted.tenant_id ORDER BY replay DESC LIMIT 1
  ) job ON true
  LEFT JOIN LATERAL (
    SELECT CASE WHEN fence IS NULL THEN 'lane' ELSE 'worker' END AS place, key AS lane, parcel, progress
    FROM ${SCHEMA}.lanes WHERE key = job.lane AND id = wanted.id
    UNION ALL (SELECT 'lane', lane, parcel, NULL FROM ${SCHEMA}.jobs WHERE ${isJobInLane('wanted.id', 'job.lane')} ORDER BY position LIMIT 1)
    UNION ALL SELECT 'schedule', lane, parcel, NULL FROM ${SCHEMA}.reminders
    WHERE id = wanted.id AND tenant_id = wanted.tenant_id AND withdrawn IS NULL AND parcel IS NOT NULL AND job.lane IS NULL
    LIMIT 1
  ) found ON true
  ORDER BY n`);

/**
 * The inbox decides the race with a timer: a message that is on its way will be dropped as a repeat. Rows are locked
 * in the order in which the intake locks them. Only for what was taken is the rest written.
 */
const TAKE = new EffectfulStatement<{ job: number }>(
  (writes) => `
    WITH wanted AS (
      SELECT * FROM unnest($1::uuid[], $2::int[], $3::text[], $4::text[], $5::uuid[], $6::text[], $7::text[], $8::text[])
      WITH ORDINALITY AS wanted (id, replay, tenant_id, place, lane, progress, status, ending, job)
    ), barred AS (
      INSERT INTO ${SCHEMA}.inbox (id, replay, lane, accepted_at, trace_id, fingerprint, tenant_id, bot_id, chat_id)
      SELECT id, 0, lane, now(), trace_id, fingerprint, tenant_id, bot_id, chat_id FROM ${SCHEMA}.reminders
      WHERE id = ANY (ARRAY(SELECT id FROM wanted WHERE place = 'schedule')) ORDER BY id
      ON CONFLICT DO NOTHING RETURNING id
    ), taken AS MATERIALIZED (
      SELECT job::int FROM wanted WHERE id IN (TABLE barred)
      UNION ALL SELECT job::int FROM (SELECT * FROM wanted WHERE place = 'lane' ORDER BY lane, job OFFSET 0) queued
      WHERE ${SCHEMA}.withdraw_job(lane, id, progress)
    ), marked AS (
      UPDATE ${SCHEMA}.reminders r SET withdrawn = ($7::text[])[array_position($1::uuid[], r.id)], parcel = NULL,
        needed_until = CASE WHEN fingerprint IS NULL THEN now() ELSE needed_until END
      WHERE id = ANY (ARRAY(TABLE barred))
    ), ${writes} ended AS (
      INSERT INTO ${SCHEMA}.endings (id, replay, tenant_id, ending)
      SELECT id, replay, tenant_id, ending FROM wanted WHERE job IN (TABLE taken)
      ON CONFLICT (id, replay) DO UPDATE SET ended_at = now(), ending = excluded.ending
    ), shipped AS (${insertIntoOutbox(SCHEMA, 10, '($9::int[])[n] IN (TABLE taken)')})
    TABLE taken`,
  15,
  'job IN (TABLE taken)',
);

const SELECT_NOTES = statement<{ id: string }>(`SELECT id FROM ${SCHEMA}.inbox WHERE id = ANY ($1)`);
const INSERT_NOTES = statement(`
  INSERT INTO ${SCHEMA}.inbox (id, replay, lane, accepted_at, tenant_id)
  SELECT id, 0, id, now(), tenant_id FROM unnest($1::uuid[], $2::text[]) AS note (id, tenant_id) ORDER BY id
  ON CONFLICT DO NOTHING`);

/** Thousands of messages can expire at one moment, so each statement serves all who are waiting for it. */
@Injectable()
export class WithdrawalsRepository {
  private readonly locating = new Batcher<Name, Unsent | undefined>(async (names) => {
    const rows = await this.database.run(LOCATE, columns(names, 'id', 'tenantId'));
    return rows.map(({ parcel, ...row }) =>
      parcel === null ? undefined : { ...row, parcel: JSON.parse(parcel) as Parcel<OutboundMessage> },
    );
  });
  private readonly taking = new Batcher<Unsent & Closing, boolean>((takings) => this.takeAll(takings));
  private readonly findingNotes = new Batcher<string, boolean>(async (ids) => {
    const found = new Set((await this.database.run(SELECT_NOTES, [ids])).map(({ id }) => id));
    return ids.map((id) => found.has(id));
  });
  private readonly addingNotes = new Batcher<Name>(async (names) => {
    await this.database.run(INSERT_NOTES, columns(names, 'id', 'tenantId'));
  });

  constructor(private readonly database: Database) {}

  locate(tenantId: string, id: string): Promise<Unsent | undefined> {
    return this.locating.add({ id, tenantId });
  }

  /** Ends it, and says so, if it is still as it was found. */
  take(unsent: Unsent, closing: Closing): Promise<boolean> {
    return this.taking.add({ ...unsent, ...closing });
  }

  wasObeyed(noteId: string): Promise<boolean> {
    return this.findingNotes.add(noteId);
  }

  noteObeyed(noteId: string, tenantId: string): Promise<void> {
    return this.addingNotes.add({ id: noteId, tenantId });
  }

  private async takeAll(all: (Unsent & Closing)[]): Promise<boolean[]> {
    // One statement cannot write a row twice.
    const takings = firstOfEach(all, ({ parcel }) => parcel.id);
    const wanted = takings.map(({ parcel: { id, replay, body }, place, lane, progress, ending }) => ({
      id,
      replay,
      tenantId: body.tenant_id,
      place,
      lane,
      progress,
      status: ending.status,
    }));
    const { statement: taking, values } = TAKE.for(takings.map(({ effects }) => effects));
    const rows = await this.database.run(taking, [
      ...columns(wanted, 'id', 'replay', 'tenantId', 'place', 'lane', 'progress', 'status'),
      textArray(takings.map(({ ending }) => JSON.stringify(ending))),
      takings.flatMap(({ outbox }, index) => outbox.map(() => index + 1)),
      ...outboxColumns(takings.flatMap(({ outbox }) => outbox)),
      ...values,
    ]);
    const taken = new Set(rows.map(({ job }) => takings[job - 1]));
    return all.map((each) => taken.has(each));
  }
}
