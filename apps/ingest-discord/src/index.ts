import { Module } from '@nestjs/common';
import { ingestMigrations, ingestProviders } from '#ingest';
import { retentionProvider, type ServiceDefinition } from '#service';
import { DiscordController } from './discord.controller.js';
import { Deliveries } from './gateway/deliveries.js';
import { Gateways } from './gateway/gateways.js';
import { IdentifyBudget } from './gateway/identify-budget.js';
import { gatewayMigration, SCHEMA } from './gateway/migration.js';
import { ShardLeases } from './gateway/shard-leases.js';

const retention = retentionProvider(
  'RELEVO_KEEP_FINISHED',
  { table: `${SCHEMA}.gateway_shards`, column: 'held_until' },
  { table: `${SCHEMA}.gateway_replicas`, column: 'seen_at' },
  { table: `${SCHEMA}.gateway_identifies`, column: 'next_at' },
);

@Module({
  controllers: [DiscordController],
  providers: [...ingestProviders(SCHEMA), ShardLeases, IdentifyBudget, Deliveries, Gateways, retention],
})
class IngestDiscordModule {}

export const service: ServiceDefinition = {
  name: 'ingest-discord',
  module: IngestDiscordModule,
  serves: 'webhooks',
  schema: SCHEMA,
  migrations: [...ingestMigrations(SCHEMA), gatewayMigration],
};
