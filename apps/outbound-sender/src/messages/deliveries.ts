import { Injectable } from '@nestjs/common';
import type { SendResult } from '#contracts';
import { Database, statement } from '#database';
import type { EffectWriter } from '#lanes';
import { SCHEMA } from '../schema.js';

export interface DeliveryEffect {
  id: string;
  replay: number;
  tenant_id: string;
  /** A `SendResult` as JSON. */
  result: string;
}

export const DELIVERY_WRITER: EffectWriter = {
  columns: 'id uuid, replay int, tenant_id text, result text',
  writes: [
    `INSERT INTO ${SCHEMA}.deliveries (id, replay, tenant_id, result) SELECT id, replay, tenant_id, result FROM effects
     ON CONFLICT (id) DO UPDATE SET replay = excluded.replay, result = excluded.result, ended_at = now()`,
  ],
};

interface DeliveryRow {
  tenant_id: string;
  accepted_at: Date;
  fingerprint: string | null;
  result: string | null;
  ended_at: Date | null;
}

export interface Delivery extends Omit<DeliveryRow, 'result'> {
  /** Absent while the message, or its latest replay, is queued. */
  result: SendResult | undefined;
}

const SELECT_DELIVERY = statement<DeliveryRow>(`
  SELECT inbox.tenant_id, accepted_at, first_value(fingerprint) OVER (ORDER BY replay) AS fingerprint, result, ended_at
  FROM ${SCHEMA}.inbox LEFT JOIN ${SCHEMA}.deliveries USING (id, replay)
  WHERE id = $1 ORDER BY replay DESC LIMIT 1`);

@Injectable()
export class DeliveriesRepository {
  constructor(private readonly database: Database) {}

  async find(id: string): Promise<Delivery | undefined> {
    const [row] = await this.database.run(SELECT_DELIVERY, [id]);
    return (
      row && { ...row, result: row.result === null ? undefined : (JSON.parse(row.result) as SendResult) }
    );
  }
}
