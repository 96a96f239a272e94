import { LIMITS, type QuotaStanding, usageApi, usagePageSchema, type UsageRow } from '#contracts';
import { ApiClient } from '../api/api-client.js';
import { formatTable, printableJson } from '../terminal.js';

export interface UsageFlags extends Partial<Record<'tenant' | 'channel' | 'from' | 'to', string>> {
  csv?: boolean;
  json?: boolean;
}

function formatRows(rows: UsageRow[]): string {
  if (rows.length === 0) return 'No usage in those days.';
  return formatTable([
    ['TENANT', 'DAY', 'CHANNEL', 'INBOUND', 'OUTBOUND', 'REFUSED IN', 'REFUSED OUT'],
    ...rows.map((row) => [
      row.tenant_id,
      row.day,
      row.channel,
      ...[row.inbound, row.outbound, row.inbound_refused, row.outbound_refused].map(String),
    ]),
  ]);
}

function formatQuotas(quotas: QuotaStanding[]): string {
  return formatTable([
    ['TENANT', 'QUOTA', 'USED', 'STATUS', 'RESETS'],
    ...quotas.map(({ tenant_id, direction, period, used, limit, status, resets_at }) => [
      tenant_id,
      `${direction}.per_${period}`,
      `${used} of ${limit}`,
      status,
      resets_at.slice(0, 10),
    ]),
  ]);
}

export async function usage({ tenant, channel, from, to, csv, json }: UsageFlags): Promise<void> {
  const api = await ApiClient.fromEnvironment();
  const { method, path } = usageApi.list;
  const query = { tenant_id: tenant, channel, from, to, limit: LIMITS.pageSize };
  if (csv) {
    process.stdout.write(await api.send({ method, path, query: { ...query, format: 'csv' } }));
    return;
  }

  const { data, quotas, next_cursor } = await api.ask(usagePageSchema, { method, path, query });
  for (let cursor = next_cursor; cursor !== null;) {
    const page = await api.ask(usagePageSchema, { method, path, query: { ...query, cursor } });
    data.push(...page.data);
    cursor = page.next_cursor;
  }
  if (json) console.log(printableJson({ data, quotas }));
  else console.log(formatRows(data) + (quotas.length > 0 ? `\n\n${formatQuotas(quotas)}` : ''));
}
