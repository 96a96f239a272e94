import { Controller } from '@nestjs/common';
import { type Arrival, Drains } from '#broker';
import { auditApi, type AuditEntry, auditEntrySchema, type Page } from '#contracts';
import { type Caller, pageOf, type RequestTo, Serves } from '#service';
import { createLog } from '#telemetry';
import { AuditLog } from './audit-log.js';

const log = createLog('audit');

/** Where the operator works from is not a tenant's business. */
function showTo({ tenantId }: Caller, entry: AuditEntry): AuditEntry {
  const isOperators = entry.actor.kind === 'operator';
  return tenantId !== undefined && isOperators ? { ...entry, actor: { kind: 'operator' } } : entry;
}

@Controller()
export class AuditController {
  constructor(private readonly audit: AuditLog) {}

  @Drains('relevo.audit')
  async store(arrivals: Arrival[]): Promise<void> {
    const entries = arrivals.flatMap(({ parcel, text }) => {
      const { data } = auditEntrySchema.safeParse(parcel?.body);
      if (!data) log.error('an audit entry could not be read', { text: text.slice(0, 2000) });
      return data ?? [];
    });
    await this.audit.append(entries);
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
