import { Injectable } from '@nestjs/common';
import type { OutboundMessage, Parcel } from '#contracts';
import { columns, Database, EVERY_TENANT, statement } from '#database';
import { SCHEMA } from '../schema.js';
import { SENT, type Standing, STATUS_ORDER } from './standing.js';

export interface StatusRow extends Standing {
  key: string;
  message_id: string | undefined;
  tenant_id: string;
  platform_id: string;
}

const SELECT_STANDINGS = statement<{ standing: Standing | null }>(`
  SELECT (
    SELECT json_strip_nulls(json_build_object('status', status, 'reason', reason, 'detail', detail))
    FROM ${SCHEMA}.statuses WHERE key = wanted.key
  ) AS standing FROM unnest($1::uuid[]) AS wanted (key)`);

const SELECT_PARTS = statement<{ key: string; parcel: string }>(`
  SELECT sent.* FROM unnest($1::uuid[]) AS wanted (key),
  LATERAL (SELECT key, parcel FROM ${SCHEMA}.sent_parts WHERE key = wanted.key LIMIT 1) sent`);

const SELECT_PLATFORM_IDS = statement<{ platform_id: string }>(`
  SELECT platform_id FROM ${SCHEMA}.statuses
  WHERE message_id = $1 AND tenant_id = $2 AND first_at >= now() - $3::float8 * interval '1 ms' ORDER BY first_at`);

/** The test of order is for a replica that was frozen with an old batch in hand. */
const UPSERT = statement(`
  INSERT INTO ${SCHEMA}.statuses AS known (key, message_id, tenant_id, platform_id, status, reason, detail)
  SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[]) ORDER BY 1
  ON CONFLICT (key) DO UPDATE SET status = excluded.status, reason = excluded.reason, detail = excluded.detail,
    message_id = coalesce(known.message_id, excluded.message_id)
  WHERE array_position($8::text[], excluded.status) >= array_position($8::text[], known.status)`);

@Injectable()
export class StatusesRepository {
  constructor(private readonly database: Database) {}

  async standingsOf(keys: string[], reach = EVERY_TENANT): Promise<Standing[]> {
    return (await this.database.for(reach).run(SELECT_STANDINGS, [keys])).map(
      ({ standing }) => standing ?? SENT,
    );
  }

  async sentParts(keys: string[]): Promise<Map<string, Parcel<OutboundMessage>>> {
    const rows = keys.length === 0 ? [] : await this.database.run(SELECT_PARTS, [keys]);
    return new Map(rows.map(({ key, parcel }) => [key, JSON.parse(parcel) as Parcel<OutboundMessage>]));
  }

  /** The platform's ids for the parts of a message that it has lately reported on. */
  async reportedIdsOf({ id, tenant_id }: OutboundMessage, withinMs: number): Promise<string[]> {
    return (await this.database.run(SELECT_PLATFORM_IDS, [id, tenant_id, withinMs])).map(
      (row) => row.platform_id,
    );
  }

  async save(rows: StatusRow[]): Promise<void> {
    const values = columns(
      rows,
      'key',
      'message_id',
      'tenant_id',
      'platform_id',
      'status',
      'reason',
      'detail',
    );
    await this.database.run(UPSERT, [...values, STATUS_ORDER]);
  }
}
