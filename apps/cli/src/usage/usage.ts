import { CHANNELS, usageApi } from '#contracts';
import type { Api, ApiClient } from '#sdk';
import { connect } from '../api/connect.js';
import { readPages } from '../api/pages.js';
import type { QueryOf } from '../api/query.js';
import type { JsonFlags } from '../command.js';
import { parseChoice } from '../input/flag-values.js';
import { printResult } from '../output/print.js';
import { withProgress } from '../output/progress.js';
import { formatList, type ListLayout } from '../output/table.js';
import { printable } from '../terminal.js';
import { parseTime } from '../times.js';

type Query = QueryOf<ApiClient['usage']['list']>;
type Quota = Awaited<ReturnType<ApiClient['usage']['list']>>['quotas'][number];

export interface UsageFlags extends JsonFlags, Partial<Record<'tenant' | 'since' | 'until', string>> {
  channel?: string;
  csv?: boolean;
}

const DAYS: ListLayout<Api.UsageItem> = {
  columns: {
    TENANT: ({ tenant_id }) => tenant_id,
    DAY: ({ day }) => day,
    CHANNEL: ({ channel }) => channel,
    INBOUND: ({ inbound }) => inbound,
    OUTBOUND: ({ outbound }) => outbound,
    'REFUSED IN': ({ inbound_refused }) => inbound_refused,
    'REFUSED OUT': ({ outbound_refused }) => outbound_refused,
  },
  spare: ['REFUSED IN', 'REFUSED OUT'],
  empty: 'No usage in those days.',
};

const QUOTAS: ListLayout<Quota> = {
  columns: {
    TENANT: ({ tenant_id }) => tenant_id,
    QUOTA: ({ direction, period }) => `${direction}.per_${period}`,
    USED: ({ used, limit }) => `${used} of ${limit}`,
    STATUS: ({ status }) => status,
    RESETS: ({ resets_at }) => dayOf(resets_at),
  },
  empty: '',
};

function dayOf(time: string): string {
  return time.slice(0, 'YYYY-MM-DD'.length);
}

async function printCsv(api: ApiClient, query: Query): Promise<void> {
  const { method, path } = usageApi.list;
  const csv = await withProgress('Reading', async () =>
    (await api.request(method, path, { query: { ...query, format: 'csv' } })).text(),
  );
  process.stdout.write(csv.split('\r\n').map(printable).join('\r\n'));
}

export async function usage(flags: UsageFlags): Promise<void> {
  const { tenant, channel, since, until, csv } = flags;
  const query = {
    tenant_id: tenant,
    channel: parseChoice('--channel', CHANNELS, channel),
    from: since && dayOf(parseTime('--since', since, Date.now())),
    to: until && dayOf(parseTime('--until', until, Date.now())),
  };
  const api = await connect();
  if (csv) return printCsv(api, query);

  const quotas: Quota[] = [];
  const { data } = await readPages(async (page) => {
    const answer = await api.usage.list({ ...query, ...page });
    quotas.push(...answer.quotas);
    return answer;
  });
  printResult(flags, { data, quotas }, () =>
    [formatList(data, DAYS), formatList(quotas, QUOTAS)].filter(Boolean).join('\n\n'),
  );
}
