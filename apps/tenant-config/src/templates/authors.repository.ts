import { Injectable } from '@nestjs/common';
import { Database, statement } from '#database';
import { SCHEMA } from '../schema.js';

const TABLE = `${SCHEMA}.template_authors`;
const BY_NAME = '(business_account_id, name) = ($1, $2)';

/** The author of what an erased tenant made. No tenant can have this id. */
export const ERASED_AUTHOR = '(erased)';

const CLAIM = statement(`
  WITH claimed AS (INSERT INTO ${TABLE} VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING 1),
  taken AS (
    UPDATE ${SCHEMA}.templates SET tenant_id = $3, common = false WHERE ${BY_NAME} AND EXISTS (SELECT FROM claimed)
  ) SELECT FROM claimed`);
const SELECT = statement<{ tenant_id: string }>(`SELECT tenant_id FROM ${TABLE} WHERE ${BY_NAME}`);
const DISOWN = statement(
  `UPDATE ${TABLE} SET tenant_id = '${ERASED_AUTHOR}' WHERE tenant_id = $1 AND business_account_id = ANY ($2)`,
);

/** Which tenant each name belongs to. A name outlives its templates, since Meta lists one for a while after deletion. */
@Injectable()
export class AuthorsRepository {
  constructor(private readonly database: Database) {}

  async authorOf(accountId: string, name: string): Promise<string | undefined> {
    return (await this.database.run(SELECT, [accountId, name]))[0]?.tenant_id;
  }

  /** False if the name has an author already. */
  async claim(accountId: string, name: string, tenantId: string): Promise<boolean> {
    return (await this.database.run(CLAIM, [accountId, name, tenantId])).length > 0;
  }

  /** Meta keeps an erased tenant's templates, and with no author they would be common to these accounts. */
  async disown(tenantId: string, accountIds: string[]): Promise<void> {
    await this.database.run(DISOWN, [tenantId, accountIds]);
  }
}
