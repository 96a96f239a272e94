import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Broker, BrokerClient } from '#broker';
import {
  DIRECTIONS,
  shareUsed,
  USAGE_PATTERNS,
  type UsageAnswer,
  type UsageKey,
  type UsagePage,
  type UsageQuestion,
  type UsageRow,
} from '#contracts';
import { pageOf, Refusal } from '#service';

const QUOTAS_MAX = 1000;
const EXPORT_ROWS_MAX = 200_000;
const EXPORT_PAGE_ROWS = 5000;

const NOTHING = { inbound: 0, outbound: 0, inbound_refused: 0, outbound_refused: 0 };

type Filter = Omit<UsageQuestion, 'after' | 'take'>;

/** A space sorts before anything in a key, so these sort as the services' rows do. */
function sortKeyOf({ tenant_id, day, channel }: UsageKey): string {
  return `${tenant_id} ${day} ${channel}`;
}

function cursorOf({ tenant_id, day, channel }: UsageKey): string {
  return `${tenant_id}~${day}~${channel}`;
}

function keyAt(cursor: string): UsageKey {
  const [tenant_id = '', day = '', channel = ''] = cursor.split('~');
  return { tenant_id, day, channel };
}

/** Joins what the router and the sender have counted. Without either it fails, rather than show too little. */
@Injectable()
export class UsageService implements OnApplicationShutdown {
  private readonly client: BrokerClient;

  constructor(broker: Broker) {
    this.client = new BrokerClient(broker, Object.values(USAGE_PATTERNS));
  }

  async page(filter: Filter, limit: number, cursor?: string): Promise<UsagePage> {
    const question: UsageQuestion = { ...filter, after: cursor ? keyAt(cursor) : undefined, take: limit + 1 };
    const answers = await Promise.all(
      DIRECTIONS.map(async (direction) => ({
        direction,
        ...(await this.client.ask<UsageAnswer>(USAGE_PATTERNS[direction], question)),
      })),
    );

    const byKey = new Map<string, UsageRow>();
    for (const { direction, rows } of answers) {
      for (const { admitted, refused, ...key } of rows) {
        const row = byKey.get(sortKeyOf(key)) ?? { ...key, ...NOTHING };
        byKey.set(sortKeyOf(key), { ...row, [direction]: admitted, [`${direction}_refused`]: refused });
      }
    }
    const sorted = [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
    const quotas = answers.flatMap((answer) => answer.quotas).sort((a, b) => shareUsed(b) - shareUsed(a));
    return { ...pageOf(sorted, limit, cursorOf, (row) => row), quotas: quotas.slice(0, QUOTAS_MAX) };
  }

  /** Whole or not at all: a bill must not be made from part of a file. */
  async all(filter: Filter): Promise<UsageRow[]> {
    const rows: UsageRow[] = [];
    for (let cursor: string | undefined; rows.length < EXPORT_ROWS_MAX;) {
      const { data, next_cursor } = await this.page(filter, EXPORT_PAGE_ROWS, cursor);
      rows.push(...data);
      if (next_cursor === null) return rows;
      cursor = next_cursor;
    }
    throw new Refusal(
      'invalid',
      `that is over ${EXPORT_ROWS_MAX} rows; ask for fewer days, or for one tenant`,
    );
  }

  onApplicationShutdown(): Promise<void> {
    return this.client.close();
  }
}
