import { Module } from '@nestjs/common';
import type { ServiceDefinition } from '#service';
import { configCopyMigration } from '#tenancy';
import { BotsController } from './configuration/bots.controller.js';
import { ConfigController } from './configuration/config.controller.js';
import { ConfigurationRepository } from './configuration/configuration.repository.js';
import { ConfigurationService } from './configuration/configuration.service.js';
import { BotEntity, HeadEntity, TenantEntity } from './configuration/entities.js';
import { TenantsController } from './configuration/tenants.controller.js';
import { configurationMigration } from './migration.js';
import { SCHEMA } from './schema.js';
import { SnapshotCache } from './snapshots/snapshot-cache.js';
import { SnapshotsController } from './snapshots/snapshots.controller.js';
import { RegistrationsRepository } from './webhooks/registrations.repository.js';
import { WebhookRegistrar } from './webhooks/webhook-registrar.js';

@Module({
  controllers: [ConfigController, TenantsController, BotsController, SnapshotsController],
  providers: [
    ConfigurationService,
    ConfigurationRepository,
    SnapshotCache,
    RegistrationsRepository,
    WebhookRegistrar,
  ],
})
class TenantConfigModule {}

export const service: ServiceDefinition = {
  name: 'tenant-config',
  module: TenantConfigModule,
  serves: 'api',
  schema: SCHEMA,
  migrations: [configCopyMigration(SCHEMA), configurationMigration],
  entities: [HeadEntity, TenantEntity, BotEntity],
};
