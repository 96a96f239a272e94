import { Controller } from '@nestjs/common';
import { Answers } from '#broker';
import { Database } from '#database';
import { IDENTIFY_PATTERN, type Person } from '#privacy';
import { LiveConfig } from '#tenancy';
import { identify } from './identify.js';
import { IdentityRecords } from './identity-records.js';

@Controller()
export class IdentifyController {
  constructor(
    private readonly database: Database,
    private readonly config: LiveConfig,
  ) {}

  @Answers(IDENTIFY_PATTERN)
  identify(person: Person): Promise<Person> {
    const { tenant_id: tenantId, bot_id } = person;
    const bot = this.config.bot(bot_id);
    const numbers =
      bot?.channel === 'whatsapp' ? bot.numbers.filter(({ tenant = bot.tenant }) => tenant === tenantId) : [];
    const records = new IdentityRecords(this.database.for({ tenantId }));
    return identify(
      records,
      person,
      numbers.map(({ phone_number_id }) => phone_number_id),
    );
  }
}
