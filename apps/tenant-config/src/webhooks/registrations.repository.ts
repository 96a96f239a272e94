import { Injectable } from '@nestjs/common';
import { columns, Database, statement, storableText } from '#database';
import { SCHEMA } from '../schema.js';

const TABLE = `${SCHEMA}.webhook_registrations`;

export interface WantedRegistration {
  botId: string;
  tenantId: string;
  /** Stands for everything that was told to Telegram. */
  fingerprint: string;
}

export interface RegistrationStatus {
  status: 'registered' | 'pending' | 'failing';
  error?: string;
}

const SYNC = statement(`
  WITH unwanted AS (DELETE FROM ${TABLE} WHERE bot_id <> ALL ($1))
  INSERT INTO ${TABLE} AS known (bot_id, tenant_id, fingerprint, retry_at)
  SELECT *, now() FROM unnest($1::text[], $2::text[], $3::uuid[]) ORDER BY 1
  ON CONFLICT (bot_id) DO UPDATE
  SET tenant_id = excluded.tenant_id, fingerprint = excluded.fingerprint, retry_at = now(), error = NULL
  WHERE known.fingerprint <> excluded.fingerprint`);

/** Longer than a call to Telegram can take, so that two replicas do not make the same one. */
const CLAIM_DUE = statement<{ bot_id: string; fingerprint: string }>(`
  UPDATE ${TABLE} SET retry_at = now() + interval '70 s'
  WHERE bot_id IN (SELECT bot_id FROM ${TABLE} WHERE retry_at <= now() ORDER BY retry_at LIMIT $1 FOR UPDATE SKIP LOCKED)
  RETURNING bot_id, fingerprint`);

const RECORD = statement(`
  UPDATE ${TABLE} SET error = $3, retry_at = now() + $4 * interval '1 ms' WHERE (bot_id, fingerprint) = ($1, $2)`);

const SELECT_STATUS = statement<{ done: boolean; error: string | null }>(`
  SELECT retry_at IS NULL AS done, error FROM ${TABLE} WHERE bot_id = $1`);

@Injectable()
export class RegistrationsRepository {
  constructor(private readonly database: Database) {}

  /** Makes due each registration that is new or has changed, and forgets those no longer wanted. */
  async sync(wanted: WantedRegistration[]): Promise<void> {
    await this.database.run(SYNC, columns(wanted, 'botId', 'tenantId', 'fingerprint'));
  }

  claimDue(countMax: number): Promise<{ bot_id: string; fingerprint: string }[]> {
    return this.database.run(CLAIM_DUE, [countMax]);
  }

  async record(
    botId: string,
    fingerprint: string,
    failure?: { error: string; retryInMs: number },
  ): Promise<void> {
    await this.database.run(RECORD, [
      botId,
      fingerprint,
      failure ? storableText(failure.error) : null,
      failure?.retryInMs ?? null,
    ]);
  }

  async statusOf(botId: string): Promise<RegistrationStatus | undefined> {
    const [row] = await this.database.run(SELECT_STATUS, [botId]);
    if (!row) return undefined;
    return row.error === null
      ? { status: row.done ? 'registered' : 'pending' }
      : { status: 'failing', error: row.error };
  }
}
