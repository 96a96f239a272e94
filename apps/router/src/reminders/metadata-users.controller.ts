import { Controller } from '@nestjs/common';
import { Answers } from '#broker';
import { PRESS_NOTICE_PATTERN } from '#contracts';
import { Database, statement } from '#database';
import { SCHEMA } from '../schema.js';
import { keyOf } from './uses-metadata.js';

const INSERT = statement(`INSERT INTO ${SCHEMA}.metadata_users VALUES ($1, $2) ON CONFLICT DO NOTHING`);

@Controller()
export class MetadataUsersController {
  constructor(private readonly database: Database) {}

  @Answers(PRESS_NOTICE_PATTERN)
  async add(notice: { tenant_id: string }): Promise<true> {
    await this.database.run(INSERT, [keyOf(notice), notice.tenant_id]);
    return true;
  }
}
