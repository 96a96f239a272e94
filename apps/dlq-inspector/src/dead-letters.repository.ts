import { Injectable } from '@nestjs/common';
import type { SelectQueryBuilder } from 'typeorm';
import { type DeadLetter, type DeadLetterFilter as Filter, LIMITS, type Shipment } from '#contracts';
import { columns, Database, EVERY_TENANT, type Reach, statement, storableText } from '#database';
import { insertIntoOutbox, Outbox, outboxColumns } from '#outbox';
import { DeadLetterEntity, type DeadLetterRow, type Status } from './dead-letter.entity.js';
import { SCHEMA } from './schema.js';

export interface Group extends Pick<DeadLetter, 'tenant_id' | 'stage' | 'reason'> {
  count: number;
  oldest_at: Date;
  newest_at: Date;
}

/** A dead letter to close, and what to send in the same commit. */
export interface Closure {
  id: string;
  shipments: Shipment[];
}

/** Positions, both left out of the range. */
export interface Bounds {
  above?: string;
  below?: string;
}

export interface Range extends Bounds {
  order: 'ASC' | 'DESC';
  take: number;
}

export interface LetterPage {
  letters: DeadLetter[];
  /** The position of the last, if more follow. */
  next: string | undefined;
}

const INSERT = statement<{ id: string }>(`
  INSERT INTO ${SCHEMA}.dead_letters (id, tenant_id, bot_id, trace_id, stage, reason, letter, created_at)
  SELECT id, tenant_id, bot_id, trace_id, stage, reason, letter, to_timestamp(created_at_ms / 1000)
  FROM unnest($1::uuid[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::float8[])
    AS arrived (id, tenant_id, bot_id, trace_id, stage, reason, letter, created_at_ms)
  ON CONFLICT DO NOTHING RETURNING id`);

const REWRITE = statement(`UPDATE ${SCHEMA}.dead_letters SET letter = $2 WHERE id = $1 AND status = 'open'`);

/** Of two callers at once, the second finds the letter closed, so its shipments are not written. */
const CLOSE = statement<{ id: string }>(`
  WITH locked AS (
    SELECT id FROM ${SCHEMA}.dead_letters WHERE id = ANY ($1) AND status = 'open' ORDER BY id FOR UPDATE
  ), closed AS (
    UPDATE ${SCHEMA}.dead_letters SET status = $2, letter = NULL WHERE id IN (SELECT id FROM locked) RETURNING id
  ), shipped AS (${insertIntoOutbox(SCHEMA, 4, '($3::uuid[])[n] IN (SELECT id FROM closed)')})
  SELECT id FROM closed`);

function label(text: string | null): string | null {
  return text === null ? null : storableText(text.slice(0, LIMITS.platformIdLength));
}

@Injectable()
export class DeadLettersRepository {
  constructor(
    private readonly database: Database,
    private readonly outbox: Outbox,
  ) {}

  /** Returns those whose id was taken. */
  async add(letters: DeadLetter[]): Promise<DeadLetter[]> {
    const rows = letters.map((letter) => ({
      id: letter.id,
      tenantId: label(letter.tenant_id),
      botId: label(letter.bot_id),
      traceId: label(letter.trace_id),
      stage: label(letter.stage),
      reason: label(letter.reason),
      letter: JSON.stringify(letter),
      createdAtMs: Date.parse(letter.created_at),
    }));
    const inserted = await this.database.run(
      INSERT,
      columns(rows, 'id', 'tenantId', 'botId', 'traceId', 'stage', 'reason', 'letter', 'createdAtMs'),
    );
    const ids = new Set(inserted.map(({ id }) => id));
    return letters.filter(({ id }) => !ids.delete(id));
  }

  async rewrite(letter: DeadLetter): Promise<void> {
    await this.database.run(REWRITE, [letter.id, JSON.stringify(letter)]);
  }

  async open(ids: string[]): Promise<DeadLetter[]> {
    const rows = await this.query(EVERY_TENANT, { ids }, (query) => query.getMany());
    return rows.flatMap(({ letter }) => letter ?? []);
  }

  find(reach: Reach, id: string): Promise<DeadLetterRow | null> {
    return this.database.for(reach).repository(DeadLetterEntity, (rows) => rows.findOneBy({ id }));
  }

  /** Fewer than `take` if they are large, and then the next page follows all the same. */
  async page(reach: Reach, filter: Filter, { order, take, ...bounds }: Range): Promise<LetterPage> {
    const heads = await this.query(reach, { ...filter, ...bounds }, (query) =>
      query
        .select(['id', 'position', 'octet_length(letter) AS bytes'])
        .orderBy('dead.position', order)
        .limit(take + 1)
        .getRawMany<{ id: string; position: string; bytes: number }>(),
    );
    let bytesSoFar = 0;
    const taken = heads
      .slice(0, take)
      .filter(({ bytes }) => (bytesSoFar += bytes) - bytes < LIMITS.deadLetterPageBytes);
    const rows = await this.query(reach, { ids: taken.map(({ id }) => id) }, (query) =>
      query.orderBy('dead.position', order).getMany(),
    );
    const next = taken.length < heads.length ? taken.at(-1)?.position : undefined;
    // All were closed meanwhile, and a reader would take an empty page for the end.
    if (rows.length === 0 && next)
      return this.page(reach, filter, {
        order,
        take,
        ...bounds,
        [order === 'ASC' ? 'above' : 'below']: next,
      });
    return { letters: rows.flatMap(({ letter }) => letter ?? []), next };
  }

  /** How many letters match, and the position just past the last of them. */
  async measure(reach: Reach, filter: Filter & Bounds): Promise<{ count: number; end?: string }> {
    const row = await this.query(reach, filter, (query) =>
      query
        .select('count(*)::int', 'count')
        .addSelect('max(dead.position) + 1', 'end')
        .getRawOne<{ count: number; end: string | null }>(),
    );
    return { count: row?.count ?? 0, end: row?.end ?? undefined };
  }

  groups(reach: Reach, filter: Filter): Promise<Group[]> {
    return this.query(reach, filter, (query) =>
      query
        .select([
          'tenant_id',
          'stage',
          'reason',
          'count(*)::int AS count',
          'min(created_at) AS oldest_at',
          'max(created_at) AS newest_at',
        ])
        .groupBy('tenant_id, stage, reason')
        .orderBy('count', 'DESC')
        .limit(LIMITS.pageSize)
        .getRawMany<Group>(),
    );
  }

  /** Returns how many were still open. */
  async close(reach: Reach, status: Exclude<Status, 'open'>, closures: Closure[]): Promise<number> {
    const owners = closures.flatMap(({ id, shipments }) => shipments.map(() => id));
    const rows = closures.flatMap(({ shipments }) =>
      shipments.map((shipment) => this.outbox.rowOf(shipment)),
    );
    const closed = await this.database
      .for(reach)
      .run(CLOSE, [closures.map(({ id }) => id), status, owners, ...outboxColumns(rows)]);
    this.outbox.wake();
    return closed.length;
  }

  private query<Result>(
    reach: Reach,
    filter: Filter & Bounds,
    run: (query: SelectQueryBuilder<DeadLetterRow>) => Promise<Result>,
  ): Promise<Result> {
    const { since, until, ids, above, below, ...exact } = filter;
    return this.database.for(reach).repository(DeadLetterEntity, (rows) => {
      const query = rows.createQueryBuilder('dead').where({ ...exact, status: 'open' });
      if (since) query.andWhere('dead.created_at >= :since', { since: new Date(since) });
      if (until) query.andWhere('dead.created_at <= :until', { until: new Date(until) });
      if (ids) query.andWhere('dead.id = ANY (:ids)', { ids });
      if (above) query.andWhere('dead.position > :above', { above });
      if (below) query.andWhere('dead.position < :below', { below });
      return run(query);
    });
  }
}
