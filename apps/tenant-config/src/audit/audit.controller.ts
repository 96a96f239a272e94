import { Controller } from '@nestjs/common';
import { type Arrival, Drains } from '#broker';
import { auditApi, type AuditEntry, auditEntrySchema, type Page } from '#contracts';
import { type Caller, pageOf, type RequestTo, Serves } from '#service';
import { Intake } from '../intake.js';
import { asTenantsSee, AuditLog } from './audit-log.js';

function showTo({ tenantId }: Caller, entry: AuditEntry): AuditEntry {
  return tenantId === undefined ? entry : asTenantsSee(entry);
}

@Controller()
export class AuditController {
  constructor(
    private readonly audit: AuditLog,
    private readonly intake: Intake,
  ) {}

  @Drains('relevo.audit')
  store(arrivals: Arrival[]): Promise<void> {
    return this.intake.take(arrivals, auditEntrySchema, (entries) => this.audit.append(entries));
  }

  @Serves(auditApi.list)
  async list({ caller, query }: RequestTo<typeof auditApi.list>): Promise<Page<AuditEntry>> {
    return pageOf(
      await this.audit.find(caller, query, query.limit + 1),
      query.limit,
      ({ position }) => position,
      ({ entry }) => showTo(caller, JSON.parse(entry) as AuditEntry),
    );
  }
}
