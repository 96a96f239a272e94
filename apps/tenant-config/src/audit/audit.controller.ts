import { Controller } from '@nestjs/common';
import { type Arrival, Drains } from '#broker';
import { auditApi, type AuditEntry, auditEntrySchema, type Page } from '#contracts';
import { type Caller, pageOf, type RequestTo, Serves } from '#service';
import { Intake } from '../intake.js';
import { AuditLog } from './audit-log.js';

/** Where the operator works from is not a tenant's business. */
function showTo({ tenantId }: Caller, entry: AuditEntry): AuditEntry {
  const isOperators = entry.actor.kind === 'operator';
  return tenantId !== undefined && isOperators ? { ...entry, actor: { kind: 'operator' } } : entry;
}

@Controller()
export class AuditController {
  constructor(
    private readonly audit: AuditLog,
    private readonly intake: Intake,
  ) {}

  @Drains('relevo.audit')
  store(arrivals: Arrival[]): Promise<void> {
    return this.intake.take(arrivals, auditEntrySchema, (entry) => this.audit.append(entry));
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
