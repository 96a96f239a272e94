import type { Provider } from '@nestjs/common';
import type { Migration } from '#database';
import { outboxMigration } from '#outbox';
import { custodianProvider, OUTBOX_HOLDING } from '#privacy';
import { outboxProvider } from '#service';
import { configCopyMigration } from '#tenancy';
import { Depot } from './depot.js';
import { FullBacklogs } from './full-backlogs.js';
import { Receiver } from './receiver.js';
import { SeenFilter } from './seen-filter.js';
import { Spool, spoolMigration } from './spool.js';
import { Webhooks } from './webhooks.js';

export function ingestProviders(schema: string): Provider[] {
  const custodian = custodianProvider({
    service: schema.replace('_', '-'),
    schema,
    holdings: [OUTBOX_HOLDING],
  });
  return [outboxProvider(schema), custodian, SeenFilter, Spool, Depot, FullBacklogs, Receiver, Webhooks];
}

export function ingestMigrations(schema: string): Migration[] {
  return [configCopyMigration(schema), outboxMigration(schema), spoolMigration(schema)];
}
