import { Controller } from '@nestjs/common';
import { CSV_TYPE, toCsv, usageApi, type UsagePage, type UsageRow } from '#contracts';
import { type RequestTo, Serves } from '#service';
import { rangeOf } from './range.js';
import { UsageService } from './usage.service.js';

const COLUMNS = [
  'tenant_id',
  'day',
  'channel',
  'inbound',
  'outbound',
  'inbound_refused',
  'outbound_refused',
] as const satisfies (keyof UsageRow)[];

/** Of two types that are both acceptable, the one named first. */
function prefersCsv(accept = ''): boolean {
  return /text\/csv|application\/json/i.exec(accept)?.[0].toLowerCase() === 'text/csv';
}

@Controller()
export class UsageController {
  constructor(private readonly usage: UsageService) {}

  @Serves(usageApi.list)
  async list({ query, headers, reply }: RequestTo<typeof usageApi.list>): Promise<UsagePage | string> {
    const { tenant_id, channel, format, cursor, limit } = query;
    const filter = { tenant_id, channel, ...rangeOf(query, Date.now()) };
    void reply.header('vary', 'accept');
    if (format ? format === 'json' : !prefersCsv(headers.accept))
      return this.usage.page(filter, limit, cursor);

    const rows = await this.usage.all(filter);
    void reply
      .type(CSV_TYPE)
      .header('content-disposition', `attachment; filename="usage-${filter.from}-${filter.to}.csv"`);
    return toCsv(
      COLUMNS,
      rows.map((row) => COLUMNS.map((column) => (column === 'day' ? { date: row.day } : row[column]))),
    );
  }
}
