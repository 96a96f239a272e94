import { Controller } from '@nestjs/common';
import { Answers } from '#broker';
import { KNOWN_QUERY_PATTERN, type KnownQueryQuestion } from '#contracts';
import { Database, statement } from '#database';
import { SCHEMA } from '../schema.js';

/** No platform waits this long, so old queries cannot be saved up. */
const SELECT = statement<object>(`
  SELECT FROM ${SCHEMA}.inbox WHERE fingerprint = $1 AND accepted_at > now() - interval '5 minutes' LIMIT 1`);

@Controller()
export class KnownQueriesController {
  constructor(private readonly database: Database) {}

  @Answers(KNOWN_QUERY_PATTERN)
  async isKnown({ tenant_id, answer_id }: KnownQueryQuestion): Promise<boolean> {
    const queries = this.database.for({ tenantId: tenant_id, isForMessage: true });
    return (await queries.run(SELECT, [answer_id])).length > 0;
  }
}
