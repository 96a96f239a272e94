import { type Actor, auditApi, type AuditEntry, auditEntrySchema } from '#contracts';
import { ApiClient } from '../api/api-client.js';
import { readPages } from '../api/pages.js';
import { formatTable, printableJson } from '../terminal.js';
import { formatTime, parseTime } from '../times.js';

export interface AuditFlags extends Partial<
  Record<'tenant' | 'action' | 'target' | 'key' | 'since' | 'until', string>
> {
  limit: number;
  json?: boolean;
}

function nameOf({ kind, key_id, key_name }: Actor): string {
  return key_id ? `key ${key_name ?? key_id}` : kind;
}

function formatEntries(entries: AuditEntry[]): string {
  if (entries.length === 0) return 'No entries.';
  return formatTable([
    ['AT', 'WHO', 'TENANT', 'ACTION', 'TARGET', 'DETAILS'],
    ...entries.map(({ at, actor, tenant_id, action, target, details }) => [
      formatTime(at),
      nameOf(actor),
      tenant_id ?? '-',
      action,
      target ?? '-',
      details ? JSON.stringify(details) : '',
    ]),
  ]);
}

export async function audit({
  tenant,
  action,
  target,
  key,
  since,
  until,
  limit,
  json,
}: AuditFlags): Promise<void> {
  const query = {
    tenant_id: tenant,
    action,
    target,
    key_id: key,
    since: since && parseTime('--since', since, Date.now()),
    until: until && parseTime('--until', until, Date.now()),
  };
  const api = await ApiClient.fromEnvironment();
  const page = await readPages(api, auditEntrySchema, { path: auditApi.list.path, query }, limit);
  console.log(json ? printableJson(page) : formatEntries(page.data));
  if (page.next_cursor !== null && !json) console.error('There are more: raise --limit, or give --until.');
}
